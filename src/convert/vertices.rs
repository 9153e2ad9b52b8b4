//! Shows an animal with its body and clips to `fit`, as vertices.

use crate::anatomy::eyes::{self, Ball};
use crate::body::{Body, Role};
use crate::cleanup::{self, strip::is_precious};
use crate::clip::{Clip, Clips, Deformer, Posture, Subject};
use crate::coat::Coat;
use crate::fit::section_mesh::SectionMesh;
use crate::fit::{ClipOutline, Inputs, Landmarks, Motion, Selection, Settings, Sole};
use crate::math::Vec3;
use crate::payload::skan::Sample;
use crate::texture::albedo::{Images, Palette};

#[derive(Clone, Copy)]
pub struct Vertices<'a> {
    pub subject: Subject<'a>,
    pub clips: &'a Clips,
}

impl<'a> Vertices<'a> {
    pub fn for_fit(
        &'a self,
        images: &'a Images,
        coat: &'a Coat,
        parts: &cleanup::Settings,
        settings: Settings<'a>,
    ) -> Inputs<'a> {
        let Subject { model, animal, body } = self.subject;
        let seeks_eyes = settings.eyes.enabled && settings.eyes.section.is_none();
        let landmarks = Landmarks {
            soles: body.each_leg().iter().map(|leg| Sole { leg: leg.index, marks: &leg.marks }).collect(),
            in_head: body.share_in(Role::Head, animal),
            eyeballs: seeks_eyes.then(|| eyes::find(&animal.mesh, model, &animal.positions, skull(body))).flatten(),
            part_sections: model.parts.iter().map(|part| parts.section_of(&part.names)).collect(),
            precious_parts: model.parts.iter().map(|part| is_precious(&part.names)).collect(),
            back: body.back,
        };
        let outline = |(index, clip): (usize, &'a Clip)| ClipOutline {
            index,
            name: &clip.name,
            seconds: clip.seconds,
            looping: clip.looping,
            key_spans: clip.take.as_ref().map_or(1, |cut| cut.spans),
            footfalls: clip.gait.filter(|_| clip.planted),
            pinned_frames: self.clips.settled[index].frames,
        };
        let clips = self.clips.each.iter().enumerate().map(outline).collect();
        Inputs::new(animal, Palette::new(model, images, &coat.retouch), self, clips, landmarks, settings)
    }
}

/// A ball around the head, where that is known.
fn skull(body: &Body) -> Option<Ball> {
    let (pivot, nose) = (body.found_pivots()[body.head()?], body.nose?);
    Some(Ball { centre: pivot.lerp(&nose, 0.3), radius: 1.3 * (nose - pivot).norm() })
}

impl Motion for Vertices<'_> {
    fn select(&self, vertices: &[u32]) -> Box<dyn Selection + '_> {
        Box::new(Selected { of: *self, deformer: Deformer::new(self.subject, vertices) })
    }

    fn at_rest(&self, mesh: &SectionMesh) -> Vec<Sample> {
        Deformer::with_normals(self.subject, &mesh.sources(), mesh.normals()).samples(&Posture::default())
    }

    fn has_leg_row(&self, vertex: u32) -> bool {
        self.subject.body.leg_row(&self.subject.animal.positions, vertex).is_some()
    }
}

struct Selected<'a> {
    of: Vertices<'a>,
    deformer: Deformer,
}

impl Selection for Selected<'_> {
    fn at_rest(&self) -> Vec<Vec3> {
        self.deformer.positions(&Posture::default())
    }

    fn at(&self, clip: &ClipOutline, phase: f32) -> Vec<Vec3> {
        self.deformer.positions(&self.of.clips.each[clip.index].posture(self.of.subject, phase))
    }
}
