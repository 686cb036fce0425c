//! The rows of structs, enums and data whose type is unknown.

use std::borrow::Cow;

use maquette_document::{
    Json, JsonBuf,
    catalog::{Field, Shape, Variant, near_name},
    json::Kind,
};

use super::{
    AssetKind, Choice, Control, Role, Row,
    collections::shared_members,
    sample::{Sample, common},
    values::{Reader, Slot, common_kind, raw, text, wrong},
};
use crate::inspector::{
    change::Change,
    syntax::{count, sentence_case},
};

impl Reader<'_> {
    /// Adds a row for each field of a struct, then for each member that it does not know.
    pub fn members(&mut self, slot: &Slot, shape: &Shape, samples: &[Sample]) {
        let zero = self.catalog.zero(shape);
        self.fields(slot, self.catalog.fields(Some(shape)).iter(), zero.as_json(), samples);
        self.strangers(slot, shape, samples);
    }

    fn fields<'f>(&mut self, slot: &Slot, fields: impl Iterator<Item = &'f Field>, zero: Json, samples: &[Sample]) {
        let written: Vec<Vec<(Cow<str>, Json)>> = samples.iter().map(|sample| named_members(sample.written)).collect();
        for field in fields {
            let fallback = zero.get(&field.name).unwrap_or(Json::NULL);
            // Nearly every sample has the default of the one before it.
            let mut known = (Json::NULL, fallback);
            let parts = samples.iter().zip(&written).map(|(sample, members)| {
                if sample.default != known.0 {
                    known = (sample.default, sample.default.get(&field.name).unwrap_or(fallback));
                }
                let member = |name: &String| members.iter().rfind(|(key, _)| key == name).map(|&(_, value)| value);
                let written = [&field.name].into_iter().chain(&field.former).find_map(member);
                Sample { scene: sample.scene, written, default: known.1 }
            });
            let is_rotation = slot.spot.path.member() == "transform" && field.name == "euler";
            let label = if is_rotation { "Rotation".to_owned() } else { sentence_case(&field.name) };
            let part = slot.part(&field.name, &label, Role::Field);
            let part = Slot { docs: field.docs.clone(), range: field.range, color: field.color, ..part };
            self.value(&part, &field.shape, parts);
        }
    }

    /// Adds the members that every sample has and that are not fields of `shape`.
    pub fn strangers(&mut self, slot: &Slot, shape: &Shape, samples: &[Sample]) {
        let is_open = matches!(shape, Shape::Any | Shape::Struct { open: true, .. });
        let is_stranger = |key: &str| match self.catalog.part(shape, None, key) {
            Some(part) => is_open && part.name.is_none(),
            None => true,
        };
        let members = shared_members(samples.iter().map(|sample| sample.written.unwrap_or(Json::NULL)), is_stranger);
        let fields = || self.catalog.fields(Some(shape)).iter().map(|field| field.name.as_str());
        let near: Vec<_> = members.iter().map(|(key, _)| near_name(key, fields())).collect();
        self.paged(slot, members.len(), |reader, index| {
            let (key, values) = &members[index];
            let role = if is_open { Role::Field } else { Role::Unknown(near[index].clone()) };
            let part = Slot { open: members.len() <= 8 && slot.depth < 2, ..slot.part(key, key, role) };
            let parts = samples.iter().zip(values).map(|(sample, &value)| Sample {
                scene: sample.scene,
                written: Some(value),
                default: sample.default.get(key).filter(|_| slot.label.is_empty()).unwrap_or(Json::NULL),
            });
            let first = reader.rows.len();
            reader.value(&part, &Shape::Any, parts);
            if let Some(row) = reader.rows.get_mut(first).filter(|_| !is_open) {
                let slip = near[index].as_ref().map(|near| format!(" It may be a slip for “{near}”."));
                let safe = "This build has no such field. It is safe: it stays in the file.";
                row.fault = Some(format!("{safe}{}", slip.unwrap_or_default()));
            }
        });
    }

    /// Adds a value whose shape is not known, by what it looks like.
    pub fn unknown(&mut self, slot: &Slot, mut row: Row, samples: &[Sample]) {
        let all_have = |key| samples.iter().all(|sample| sample.value().get(key).is_some());
        // A part cannot be written before the whole is: its type might need all of them.
        let is_written = samples.iter().all(|sample| sample.written.is_some());
        let is_short = |value: Json| {
            value.items().nth(4).is_none()
                && value.items().all(|item| !matches!(item.kind(), Kind::Array | Kind::Object))
        };
        row.control = match common_kind(samples) {
            Some(Kind::Bool) => Control::Check(common(samples.iter().filter_map(|sample| sample.value().as_bool()))),
            Some(Kind::String) => text(samples),
            Some(Kind::Object) if all_have("$node") => self.reference(samples),
            Some(Kind::Object) if all_have("$asset") => self.asset(AssetKind::Any { plain: false }, samples),
            Some(Kind::Object) if is_written && !samples.iter().any(|sample| sample.value().is_empty_object()) => {
                let size = common(samples.iter().map(|sample| sample.value().members().count()));
                row.control = Control::Summary(size.map_or("Mixed".to_owned(), |size| count(size, "field", "fields")));
                if self.push_group(slot, row) {
                    self.strangers(slot, &Shape::Any, samples);
                }
                return;
            }
            Some(Kind::Array) if is_written && !samples.iter().all(|sample| is_short(sample.value())) => {
                return self.list(slot, row, &Shape::Any, &Shape::Any, samples);
            }
            _ => raw(samples),
        };
        self.rows.push(row);
    }

    /// Adds an enum that is written as a name, or as `{"Name": data}`.
    pub fn variant(&mut self, slot: &Slot, mut row: Row, variants: &[Variant], samples: &[Sample]) {
        let chosen = common(samples.iter().map(|sample| split_variant(variants, sample.value()).map(|found| found.0)));
        let change = |variant: &Variant| match &variant.shape {
            None => Change::Set(JsonBuf::string(&variant.name)),
            Some(shape) => Change::Variant {
                names: [&variant.name].into_iter().chain(&variant.former).cloned().collect(),
                value: JsonBuf::object([(variant.name.as_str(), self.catalog.zero(shape).as_json())]),
            },
        };
        row.control = choice(slot, chosen.flatten(), variants, change);
        let Some((variant, shape)) = chosen.flatten().and_then(|variant| Some((variant, variant.shape.as_ref()?)))
        else {
            return self.rows.push(row);
        };

        let zero = self.catalog.zero(shape);
        let data = |value| split_variant(variants, value).filter(|found| found.0 == variant).and_then(|found| found.1);
        let parts: Vec<_> = samples
            .iter()
            .map(|sample| Sample {
                scene: sample.scene,
                written: sample.written.and_then(data),
                default: data(sample.default).unwrap_or(zero.as_json()),
            })
            .collect();
        // A bare name has nothing for a field to be written into, until the variant is chosen again.
        if samples.iter().any(|sample| sample.value().kind() == Kind::String) {
            return self.rows.push(row);
        }
        if !self.push_group(slot, row) {
            return;
        }
        let is_sound = || parts.iter().all(|part| part.value().kind() == Kind::Object);
        match self.catalog.unnamed(shape) {
            shape @ Shape::Struct { .. } if is_sound() => {
                let mut inside = slot.clone();
                inside.spot.path = slot.spot.path.join(&variant.name);
                self.members(&inside, shape, &parts);
            }
            _ => self.value(&slot.part(&variant.name, "Value", Role::Fixed), shape, parts),
        }
    }

    /// Adds an enum that is written as one object, with the variant's name under `tag`.
    pub fn tagged(&mut self, slot: &Slot, mut row: Row, shape: &Shape, tagged: (&[Variant], &str), samples: &[Sample]) {
        let (variants, tag) = tagged;
        let named = |value: Json| Variant::find(variants, &value.get(tag)?.as_str()?);
        let of = |sample: &Sample| sample.written.and_then(named).or_else(|| named(sample.default));
        let chosen: Vec<_> =
            variants.iter().filter(|&variant| samples.iter().any(|own| of(own) == Some(variant))).collect();

        let mut tag_slot = slot.clone();
        tag_slot.spot.path = slot.spot.path.join(tag);
        let change = |variant: &Variant| Change::Set(JsonBuf::string(&variant.name));
        row.control = choice(&tag_slot, common(chosen.iter().copied()), variants, change);
        let mut written = samples.iter().filter_map(|sample| sample.written);
        let stray = written.find_map(|value| value.get(tag).filter(|_| named(value).is_none()));
        row.fault = stray.map(|stray| wrong(stray, "one of the names that this list offers"));

        if slot.label.is_empty() {
            let (label, overridden) = (sentence_case(tag), self.overridden.contains(&tag_slot.spot.path));
            let is_changed = stray.is_some() || samples.iter().any(|sample| of(sample) != named(sample.default));
            let (spot, reset) = (slot.spot.part(tag, &label), is_changed.then_some(Change::Reset(None)));
            self.rows.push(Row { spot, label, overridden, reset, ..row });
        } else if !self.push_group(slot, row) {
            return;
        }

        let zero = |variant: &Variant| self.catalog.zero(variant.shape.as_ref().unwrap_or(&Shape::Any));
        let zeros: Vec<_> = chosen.iter().map(|&variant| (variant, zero(variant))).collect();
        let with_own_default = |sample: &Sample<'_>| {
            let variant = of(sample).filter(|&variant| Some(variant) != named(sample.default));
            zeros.iter().find(|(own, _)| Some(*own) == variant).map(|(_, zero)| zero.as_json())
        };
        let parts: Vec<_> = samples
            .iter()
            .map(|sample| Sample { default: with_own_default(sample).unwrap_or(sample.default), ..*sample })
            .collect();
        let catalog = self.catalog;
        let is_shared = |field: &&Field| {
            let is_same = |other: &Field| other.name == field.name && other.shape == field.shape;
            chosen.iter().all(|variant| catalog.fields(variant.shape.as_ref()).iter().any(is_same))
        };
        if let Some((first, zero)) = zeros.first() {
            self.fields(slot, catalog.fields(first.shape.as_ref()).iter().filter(is_shared), zero.as_json(), &parts);
        }
        self.strangers(slot, shape, samples);
    }
}

fn named_members(object: Option<Json<'_>>) -> Vec<(Cow<'_, str>, Json<'_>)> {
    object.into_iter().flat_map(Json::members).filter_map(|(key, value)| Some((key.as_str()?, value))).collect()
}

/// The variant that `value` is, and its data.
fn split_variant<'v, 'a>(variants: &'v [Variant], value: Json<'a>) -> Option<(&'v Variant, Option<Json<'a>>)> {
    let (name, data) = value.members().last().map_or((value, None), |(name, data)| (name, Some(data)));
    Some((Variant::find(variants, &name.as_str()?)?, data))
}

pub(super) fn choice<'v>(
    slot: &Slot,
    current: Option<&Variant>,
    variants: impl IntoIterator<Item = &'v Variant>,
    change: impl Fn(&Variant) -> Change,
) -> Control {
    let option = |variant: &Variant| (sentence_case(&variant.name), variant.docs.clone(), change(variant));
    Control::Choice(Choice {
        path: slot.spot.path.clone(),
        current: current.map(|variant| sentence_case(&variant.name)),
        options: variants.into_iter().map(option).collect(),
    })
}
