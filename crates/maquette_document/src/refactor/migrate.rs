//! Giving types, fields and variants today's names in every scene.

use super::{
    FilePlan, Plan, Progress, RefactorError, Rewrite,
    rewrite::{Found, Rewriter},
};
use crate::{
    catalog::Seen,
    project::{Project, is_scene_file},
    resolve::Resolved,
};

impl Resolved {
    /// This scene with today's name for each former one, in the keys of overrides too.
    pub fn migrated(&self) -> Rewrite {
        Rewriter::run(self, |rewriter, found| {
            if let Found::Seen(Seen::Former { written, now }) = found {
                rewriter.replace(written, now);
            }
        })
    }
}

impl Project {
    /// Plans to [migrate](Resolved::migrated) every scene. Fails if one cannot be opened.
    pub fn plan_migration(&self, progress: Progress) -> Result<Plan, RefactorError> {
        Plan::of(self, progress, is_scene_file, |path| {
            let (scene, stamp) = self.open(path)?;
            Ok(FilePlan::of_scene(path, stamp, &scene, scene.migrated()))
        })
    }
}
