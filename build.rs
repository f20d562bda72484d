//! Lists the folders of `src/language/`, so that adding a language changes no other file.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/language");
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("src/language");
    let mut codes = Vec::new();
    for entry in fs::read_dir(&folder)? {
        let entry = entry?;
        if entry.path().join("messages.txt").exists() {
            codes.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    codes.sort_by_key(|code| (code != "en", code.clone()));

    let (mut modules, mut languages) = (String::new(), String::new());
    for code in &codes {
        modules += &format!("#[path = {:?}]\nmod r#{code};\n", folder.join(code).join("mod.rs"));
        languages += &format!("&r#{code}::LANGUAGE, ");
    }
    let list = format!("pub(crate) static LANGUAGES: [&Language; {}] = [{languages}];\n", codes.len());
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("languages.rs"), modules + &list)?)
}
