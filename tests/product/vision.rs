//! PhishGAN and the Identifier.

use egui::Key;
use glyphwatch::cli::Start;
use glyphwatch::tasks::training::course_of;

use crate::support::Folder;

#[test]
fn phishgan_draws_distinct_repeatable_fakes_of_an_unseen_name() {
    let folder = Folder::with(&[]);
    for rest in ["a --seed 1", "b --seed 1", "c --seed 2"].iter() {
        drop(folder.ok(&format!(
            "phishgan norvalia.com --count 4 --device cpu --out {rest}"
        )))
    }
    let open = |name: &str| {
        image::open(folder.path(&format!("a/{name}.png")))
            .unwrap()
            .into_luma8()
    };
    let original = open("original");
    assert_eq!(
        (original.dimensions(), original[(399, 0)].0),
        ((400, 40), [255])
    );
    for fake in ["1", "2", "3", "4"].map(open) {
        let changed = fake
            .iter()
            .zip(original.iter())
            .filter(|(a, b)| a.abs_diff(**b) > 127)
            .count();
        assert!((4..300).contains(&changed), "{changed}");
    }
    assert!(
        folder.read("a/1.png") == folder.read("b/1.png")
            && folder.read("a/1.png") != folder.read("c/1.png")
    );
}

#[test]
fn a_long_name_is_scaled_and_a_missing_character_is_a_warning() {
    let folder = Folder::with(&[]);
    folder.ok(&format!(
        "phishgan {}.com --count 1 --device cpu --out long",
        "w".repeat(60)
    ));
    let long = image::open(folder.path("long/original.png"))
        .unwrap()
        .into_luma8();
    let last = long
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel.0[0] < 200)
        .map(|(x, _, _)| x)
        .max()
        .unwrap();
    assert!((380..398).contains(&last), "{last}");
    let output = folder.run("phishgan a\u{10fff0}b --count 1 --device cpu --out gap");
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("no font has")
    );
}

#[test]
fn the_identifier_names_the_brand_and_leaves_strangers_blank() {
    let folder = Folder::with(&[
        ("brands", "norvalia.com\nquillpay.com\n"),
        (
            "names",
            "nörvalıa.com\nqui11pay.net\ngärdenshop.com\nnorway.com\nquillpay.com\n",
        ),
    ]);
    let rows = folder.rows("identify --brands brands names --device cpu");
    assert_eq!(
        rows.iter()
            .map(|row| row["brand"].as_str())
            .collect::<Vec<_>>(),
        ["norvalia.com", "quillpay.com", "", "", ""]
    );
}

#[test]
fn training_learns_is_repeatable_and_records_its_settings() {
    let folder = Folder::with(&[]);
    for file in ["a", "b"].iter() {
        drop(folder.ok(&format!(
            "train identifier --steps 40 --seed 7 --device cpu --out {file}"
        )))
    }
    let [a, b] = ["a", "b"].map(|file| course_of(&folder.read(file)).unwrap());
    let losses = a.curves.get("triplet");
    assert!(
        (a.seed, a.done) == (7, 40) && a == b && losses[39][1] < 0.7 * losses[0][1],
        "{losses:?}"
    );
    for method in ["phishgan", "pix2pix", "cyclegan"] {
        folder.ok(&format!(
            "train phishgan --method {method} --steps 2 --device cpu --out {method}"
        ));
        folder.ok(&format!(
            "phishgan acme.com --weights {method} --device cpu --out pictures"
        ));
    }
}

#[test]
fn damaged_or_mismatched_weights_get_a_clear_error() {
    let folder = Folder::with(&[]);
    let mut damaged = glyphwatch::vision::PhishGan::SHIPPED.to_vec();
    damaged[50_000] ^= 1;
    folder.write("damaged", damaged);
    folder.write("other", glyphwatch::vision::Identifier::SHIPPED);
    for file in ["damaged", "other"] {
        folder.fails(
            &format!("phishgan acme.com --weights {file} --device cpu --out pictures"),
            "damaged, or belong to another kind",
        );
    }
    assert!(!folder.path("pictures").exists());
}

#[test]
fn the_screen_draws_maps_and_resumes_training_after_a_restart() {
    let folder = Folder::with(&[]);
    let mut window = folder.window(Start::Example);
    window
        .click("Go to Lookalikes")
        .settle()
        .fill("Search", "xn--")
        .click("Fold campaigns")
        .see("The Identifier")
        .click("Go to PhishGAN")
        .see("Nearest real name")
        .click("More")
        .click("Map")
        .see("Chart: How the Identifier");
    window
        .click("Train")
        .see("About ")
        .click("Advanced")
        .click("From nothing")
        .click("Train")
        .see("what it draws now");
    window
        .click("Pause")
        .see("Resume")
        .click("Cancel")
        .see("Go on from step");
    drop(window);
    let mut window = folder.window(Start::LastProject);
    window
        .click("Go to PhishGAN")
        .click("Train")
        .see("Go on from step")
        .see("Chart: The contest");
    window
        .click("Advanced")
        .fill("Steps", "3")
        .key(Key::Enter)
        .click("Fine-tune on this project")
        .see("now uses PhishGAN")
        .see("Use the shipped model");
}

#[test]
fn interrupted_training_leaves_good_weights_alone_and_can_go_on() {
    let folder = Folder::with(&[("weights", "precious")]);
    let train = "train identifier --device cpu --out weights";
    let mut training = folder
        .command(&format!("{train} --steps 60"))
        .spawn()
        .unwrap();
    crate::support::eventually("a checkpoint", || {
        folder.path("weights.checkpoint").exists()
    });
    training.kill().unwrap();
    training.wait().unwrap();
    assert_eq!(folder.text("weights"), "precious");
    assert!(
        folder
            .said(&format!("{train} --resume"))
            .contains("for 60 steps")
    );
    assert!(
        folder.read("weights").starts_with(b"Glyphwatch weights")
            && !folder.path("weights.checkpoint").exists()
    );
}
