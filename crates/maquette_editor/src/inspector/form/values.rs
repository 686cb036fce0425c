//! The row for one value, chosen by its shape.

use maquette_document::{
    Address, Catalog, FieldPath, Json, JsonBuf,
    catalog::{Seen, Shape},
    json::Kind,
    project::material_path,
};
use rustc_hash::FxHashSet;

use super::{
    AssetKind, Control, Folds, Reference, Role, Row, Typed,
    sample::{Sample, common, distinct},
};
use crate::{
    NodeHandle, PanelContext,
    inspector::{
        change::{Change, Spot},
        number::Number,
        syntax::{Syntax, excerpt},
    },
};

/// Rows this deep start closed, so that a type that holds itself comes to an end.
const OPEN_DEPTH: usize = 3;

/// Reads values into rows.
pub(super) struct Reader<'a> {
    pub cx: &'a PanelContext<'a>,
    pub catalog: &'a Catalog,
    pub folds: &'a Folds,
    /// Each overridden field of any of the nodes, and each field around one.
    pub overridden: FxHashSet<FieldPath>,
    /// The type whose props are being read.
    pub node_type: Option<&'a str>,
    pub rows: Vec<Row>,
}

/// What the value around one says about it.
#[derive(Clone)]
pub(super) struct Slot {
    pub spot: Spot,
    pub label: String,
    pub docs: String,
    pub depth: usize,
    pub role: Role,
    pub range: Option<[f64; 2]>,
    pub color: bool,
    /// Whether its parts show until the user says otherwise.
    pub open: bool,
}

impl Slot {
    pub fn new(spot: Spot, label: &str) -> Self {
        let (label, docs) = (label.to_owned(), String::new());
        Self { spot, label, docs, depth: 0, role: Role::Field, range: None, color: false, open: true }
    }

    /// The slot of a part of this value. Parts of a section, which has no label, are not set in.
    pub fn part(&self, segment: impl ToString, label: &str, role: Role) -> Self {
        let depth = self.depth + usize::from(!self.label.is_empty());
        let slot = Self::new(self.spot.part(segment, label), label);
        Self { depth, role, range: self.range, color: self.color, open: depth < OPEN_DEPTH, ..slot }
    }

    /// A row with nothing to say about defaults, overrides or faults.
    pub fn row(&self, control: Control) -> Row {
        let Self { spot, label, docs, depth, role, .. } = self.clone();
        let (optional, fold, reset, fault) = (None, None, None, None);
        Row { spot, label, docs, depth, role, control, optional, fold, reset, overridden: false, fault }
    }
}

impl Reader<'_> {
    /// Adds the row of a value, and those of its parts if it is open.
    pub fn value<'s>(&mut self, slot: &Slot, shape: &Shape, samples: impl IntoIterator<Item = Sample<'s>>) {
        let (mut samples, bare) = (distinct(samples), self.catalog.bare(shape));
        let mut row = slot.row(Control::Summary(String::new()));
        row.overridden = self.overridden.contains(&slot.spot.path);
        row.reset = reset(slot, bare, &samples);

        let is_vector = self.vector_item(bare).is_some();
        let is_leaf = matches!(bare, Shape::Bool | Shape::Integer { .. } | Shape::Float { .. } | Shape::Text)
            || matches!(bare, Shape::Node | Shape::Asset { .. } | Shape::Enum { tag: None, .. });
        for index in 0..samples.len() {
            let Some(fault) = self.fault(shape, samples[index].written, is_vector) else { continue };
            row.fault.get_or_insert(fault);
            if !is_leaf {
                return self.rows.push(Row { control: raw(&samples), ..row });
            }
            samples[index].written = None;
        }

        let asset = self.asset_kind(slot, bare);
        let zero;
        if matches!(self.catalog.unnamed(shape), Shape::Option(_)) && asset.is_none() && *bare != Shape::Node {
            zero = self.catalog.zero(bare);
            let is_some = common(samples.iter().map(|sample| sample.value() != Json::NULL));
            for sample in samples.iter_mut().filter(|sample| sample.default == Json::NULL) {
                sample.default = zero.as_json();
            }
            row.optional = Some((is_some, samples.first().map_or(zero.clone(), |sample| sample.default.to_buf())));
            if is_some != Some(true) {
                let control = Control::Summary(if is_some.is_some() { "None" } else { "Mixed" }.to_owned());
                return self.rows.push(Row { control, ..row });
            }
        }

        let values = || samples.iter().map(Sample::value);
        row.control = match (bare, asset) {
            (_, Some(kind)) => self.asset(kind, &samples),
            (Shape::Bool, _) => Control::Check(common(values().map(|value| value.as_bool() == Some(true)))),
            (Shape::Text, _) => text(&samples),
            (Shape::Node, _) => self.reference(&samples),
            (Shape::Array(_, len), _) if is_vector => return self.vector(slot, row, bare, *len, &samples),
            (Shape::Array(..) | Shape::Tuple(_), _) => return self.tuple(slot, row, bare, &samples),
            (Shape::List(item) | Shape::Set(item), _) => return self.list(slot, row, bare, item, &samples),
            (Shape::Map { key, value }, _) => return self.map(slot, row, [key, value], &samples),
            (Shape::Struct { .. }, _) => {
                if self.is_open(slot) {
                    self.push_group(slot, row);
                    return self.members(slot, bare, &samples);
                }
                row.fold = Some(false);
                Control::Summary(common(values().map(gist)).unwrap_or("Mixed".to_owned()))
            }
            (Shape::Enum { variants, tag: None }, _) => return self.variant(slot, row, variants, &samples),
            (Shape::Enum { variants, tag: Some(tag) }, _) => {
                return self.tagged(slot, row, bare, (variants, tag), &samples);
            }
            _ => match number(slot, bare) {
                Some(number) => Control::Typed(typed_number(number, values())),
                None => return self.unknown(slot, row, &samples),
            },
        };
        self.rows.push(row);
    }

    /// Adds a row that has parts, and tells whether they show.
    pub fn push_group(&mut self, slot: &Slot, row: Row) -> bool {
        let is_open = self.is_open(slot);
        self.rows.push(Row { fold: Some(is_open), ..row });
        is_open
    }

    fn is_open(&self, slot: &Slot) -> bool {
        self.folds.open.get(&slot.spot.path).copied().unwrap_or(slot.open)
    }

    /// What is wrong with `written` itself, or with `inside` also with any part of it.
    pub fn fault(&self, shape: &Shape, written: Option<Json>, inside: bool) -> Option<String> {
        let (written, mut fault) = (written?, None);
        self.catalog.walk(shape, written, &mut |seen| match seen {
            Seen::Wrong { value, expected } if inside || value == written => fault = Some(wrong(value, &expected)),
            _ => {}
        });
        fault
    }

    /// The type of a vector's numbers, if this is the shape of one.
    fn vector_item<'s>(&'s self, shape: &'s Shape) -> Option<&'s Shape> {
        let Shape::Array(item, 2..=4) = shape else { return None };
        Some(self.catalog.unnamed(item)).filter(|item| matches!(item, Shape::Integer { .. } | Shape::Float { .. }))
    }

    fn vector(&mut self, slot: &Slot, mut row: Row, shape: &Shape, len: usize, samples: &[Sample]) {
        let Some(item) = self.vector_item(shape).cloned() else { return };
        if slot.color && len > 2 && matches!(item, Shape::Float { .. }) {
            let channels = |sample: &Sample| sample.value().items().filter_map(Json::as_f32).collect::<Vec<_>>();
            let bits = |sample| channels(sample).into_iter().map(f32::to_bits).collect::<Vec<_>>();
            let is_mixed = common(samples.iter().map(bits)).is_none();
            row.control = Control::Color { channels: samples.first().map(channels).unwrap_or_default(), is_mixed };
            if self.push_group(&Slot { open: false, ..slot.clone() }, row) {
                self.places(slot, &["Red", "Green", "Blue", "Alpha"], shape, samples);
            }
        } else if let Some(number) = number(slot, &item) {
            let axis = |index| samples.iter().filter_map(move |sample| sample.value().items().nth(index));
            row.control = Control::Vector((0..len).map(|index| typed_number(number, axis(index))).collect());
            self.rows.push(row);
        }
    }

    pub fn reference(&self, samples: &[Sample]) -> Control {
        let read = |sample: &Sample| {
            let value = sample.value();
            let Some(address) = Address::from_json(value.get("$node").unwrap_or(value)) else { return Reference::None };
            match self.cx.scene(sample.scene).and_then(|scene| scene.find(&address)) {
                Some(node) => Reference::To(NodeHandle::new(sample.scene, node.key())),
                None => Reference::Broken(address),
            }
        };
        Control::Node(common(samples.iter().map(read)))
    }

    /// The catalog does not say which files a path is for, but of the built-in types it is known.
    fn asset_kind(&self, slot: &Slot, shape: &Shape) -> Option<AssetKind> {
        let prop = slot.spot.path.segments().get(1).map(String::as_str);
        match (shape, self.node_type.zip(prop)) {
            (Shape::Text, Some(("Model", "material"))) => Some(AssetKind::Material),
            (Shape::Asset { .. }, Some(("Model", "path"))) => Some(AssetKind::Model),
            (Shape::Asset { .. }, Some(("Camera", "environment"))) => Some(AssetKind::Image),
            (&Shape::Asset { plain }, _) => Some(AssetKind::Any { plain }),
            _ => None,
        }
    }

    pub fn asset(&self, kind: AssetKind, samples: &[Sample]) -> Control {
        let read = |sample: &Sample| {
            let value = sample.value();
            let written = value.get("$asset").unwrap_or(value).as_str().filter(|path| !path.is_empty())?;
            let origin = self.cx.scene(sample.scene)?.origin();
            Some(if kind == AssetKind::Material { material_path(&written) } else { origin.resolve(&written) })
        };
        Control::Asset(common(samples.iter().map(read)), kind)
    }
}

/// What puts the default back, unless every sample has it.
fn reset(slot: &Slot, shape: &Shape, samples: &[Sample]) -> Option<Change> {
    let is_struct = matches!(shape, Shape::Struct { .. } | Shape::Enum { tag: Some(_), .. });
    let changed = samples.iter().find(|sample| !sample.is_default(is_struct))?;
    match slot.role {
        // Unknown data has no default to go back to.
        _ if *shape == Shape::Any && changed.default == Json::NULL => None,
        Role::Field => Some(Change::Reset(None)),
        _ => Some(Change::Reset(Some(changed.default.to_buf()))),
    }
}

/// The first plain values of a struct, to tell it from its neighbours while it is closed.
fn gist(object: Json) -> String {
    let plain =
        object.members().map(|(_, value)| value).filter(|value| matches!(value.kind(), Kind::String | Kind::Number));
    let words =
        plain.map(|value| excerpt(&value.as_str().unwrap_or(value.text().into()))).filter(|word| !word.is_empty());
    words.take(4).collect::<Vec<_>>().join(", ")
}

/// What to say of a value of the wrong type.
pub(super) fn wrong(value: Json, expected: &str) -> String {
    let value = excerpt(value.to_inline().as_json().text());
    format!("The file has {value}, which must be {expected}. It is safe: it stays until you replace it.")
}

fn number(slot: &Slot, shape: &Shape) -> Option<Number> {
    let pace = match slot.spot.path.segments() {
        [member, part] if member == "transform" => Some(if part == "euler" { 0.5 } else { 0.02 }),
        _ => slot.color.then_some(0.004),
    };
    Number::of(shape, slot.range, pace)
}

fn typed_number<'s>(number: Number, values: impl Iterator<Item = Json<'s>>) -> Typed {
    Typed { text: common(values.map(|value| number.show(value))), syntax: Syntax::Number(number) }
}

pub(super) fn text(samples: &[Sample]) -> Control {
    let text = common(samples.iter().map(|sample| sample.value().as_str().unwrap_or_default()));
    Control::Typed(Typed { text: text.map(String::from), syntax: Syntax::Text })
}

/// The value as a file has it.
pub(super) fn raw(samples: &[Sample]) -> Control {
    let text = common(samples.iter().map(|sample| sample.value().to_inline()));
    Control::Typed(Typed { text: text.as_ref().map(JsonBuf::to_string), syntax: Syntax::Json })
}

/// The kind that every sample's value has.
pub(super) fn common_kind(samples: &[Sample]) -> Option<Kind> {
    common(samples.iter().map(|sample| sample.value().kind()))
}
