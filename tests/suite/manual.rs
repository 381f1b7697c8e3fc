//! The manual must read well both on a git host and in rustdoc.

use std::fs;

fn pages() -> impl Iterator<Item = (String, String)> {
    let paths = fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension() == Some("md".as_ref())).map(|path| {
        (path.file_stem().unwrap().to_string_lossy().into(), fs::read_to_string(path).unwrap())
    })
}

#[test]
fn each_link_leads_to_a_heading_in_both() {
    let (for_rustdoc, mut links) = (fs::read_to_string("../src/manual_links.md").unwrap(), 0);
    for (name, text) in pages() {
        assert!(
            !text.contains(".md)") && !text.contains("](../"),
            "{name} has an inline link to a file"
        );
        for label in text.split("][").skip(1).filter_map(|rest| rest.split(']').next()) {
            let (page, heading) = label.split_at(label.find('#').unwrap_or(label.len()));
            assert!(
                text.contains(&format!("\n[{label}]: {page}.md{heading}\n")),
                "{name}: {label}"
            );
            let module = page.replace('-', "_");
            assert!(
                for_rustdoc.contains(&format!("[{label}]: crate::manual::{module}{heading}\n")),
                "{label}"
            );

            let target = fs::read_to_string(format!("../docs/{page}.md")).unwrap().to_lowercase();
            let title = heading.replace('#', "# ").replace('-', " ");
            assert!(target.contains(&format!("{title}\n")), "{name}: {label} has no such heading");
            links += 1;
        }
    }
    assert!(links > 30);
}

#[test]
fn no_snippet_hides_a_line_and_each_page_is_in_rustdoc_and_tested() {
    let lists = ["../src/manual.rs", "snippets.rs"].map(|list| fs::read_to_string(list).unwrap());
    for (name, text) in pages().filter(|(name, _)| name != "development") {
        assert!(lists.iter().all(|list| list.contains(&format!("\"{name}\""))), "{name}");
        for snippet in text.split("```rust").skip(1).filter_map(|rest| rest.split("```").next()) {
            assert!(snippet.starts_with('\n') && !snippet.contains("\n# "), "{name}: {snippet}");
        }
    }
}
