use crate::body::specimen::{self, Tube};
use crate::body::{self, Body, Role};
use crate::diagnostics::Log;
use crate::math::{Bounds, Vec3, area_vector, corners};
use crate::orient::PlacedMesh;
use crate::texture::albedo::Images;

/// A crow of tubes, 32 cm tall. It holds out a flat wing of this length on each side.
fn crow(wing: f32) -> (PlacedMesh, Body) {
    let at = Vec3::new;
    let mut tubes = vec![
        Tube::new(at(-10.0, 0.0, 15.0), at(8.0, 0.0, 21.0), 6.0, 8),
        Tube::new(at(7.0, 0.0, 21.0), at(11.0, 0.0, 29.0), 3.0, 4),
        Tube::new(at(9.0, 0.0, 29.0), at(18.0, 0.0, 28.0), 3.2, 3),
        Tube::new(at(-9.0, 0.0, 15.0), at(-22.0, 0.0, 10.0), 2.0, 4),
    ];
    for side in [-1.0, 1.0] {
        tubes.push(Tube::new(at(0.0, 3.0 * side, 14.0), at(0.0, 3.0 * side, 0.0), 0.8, 4));
        let spar = |x: f32| Tube::new(at(x, 4.0 * side, 22.0), at(x, (4.0 + wing) * side, 22.0), 1.2, 8);
        tubes.extend([4.0, 2.0, 0.0, -2.0].map(spar).into_iter().filter(|_| wing > 0.0));
    }
    let (species, (pins, rig, ground)) = (crate::species::named("crow").ok(), &Default::default());
    let ((model, animal), log) = (specimen::placed_as(&specimen::obj(&tubes), species.as_ref()), &mut Log::default());
    let settings = body::Settings { pins, rig, ground, species: species.as_ref(), keeps_vertices: false };
    let located = body::locate(&animal, &model, &settings, log).unwrap();
    let (mut animal, mut body, _) = body::build(animal, &model, located, &settings, log).unwrap();
    let settings = super::Settings { species: species.as_ref(), may_fold: true, may_make: true };
    let source = crate::source::Source::open("fixtures/fox-anatomy.zip".as_ref(), None).unwrap();
    super::give(&mut animal, &mut body, &model, &Images::new(&source, Default::default()), &settings, log);
    (animal, body)
}

fn folded(animal: &PlacedMesh, body: &Body) -> Bounds {
    let wings = body.wings.as_ref().unwrap();
    Bounds::of((0..).zip(&animal.rest).filter_map(|(vertex, &rest)| Some(wings.folded(vertex, rest)?.position)))
}

#[test]
fn closed_wings_are_made_twice_as_wide_as_the_bird_is_long_and_vanish_when_folded() {
    let (animal, body) = crow(0.0);
    let span = Bounds::of(animal.positions.iter().copied()).size().y;
    assert!((1.7..2.4).contains(&(span / animal.bounds.size().x)), "{span}");
    assert!(folded(&animal, &body).diagonal() < 3.0);
    assert_eq!(body.chains(Role::Wing).count(), 2);
}

#[test]
fn made_feathers_face_the_way_that_their_normals_point() {
    let (animal, body) = crow(0.0);
    let made = animal.mesh.triangles.iter().filter(|triangle| triangle[0] as usize >= body.modelled_vertices(&animal));
    let facings =
        made.map(|&one| area_vector(corners(&animal.positions, one)).dot(&animal.rest[one[0] as usize].normal));
    let (wrong, right): (Vec<f32>, Vec<f32>) = facings.partition(|&facing| facing > 0.0);
    assert!(wrong.iter().sum::<f32>() < -0.01 * right.iter().sum::<f32>());
}

#[test]
fn spread_wings_fold_against_the_flanks() {
    let (animal, body) = crow(36.0);
    assert!(!body.wings.as_ref().unwrap().are_made && body.modelled_vertices(&animal) == animal.positions.len());
    let size = folded(&animal, &body).size();
    assert!(size.y < 0.3 * animal.bounds.size().y && size.x > 18.0, "{size:?}");
}
