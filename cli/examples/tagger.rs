//! The tagger's accuracy on files of `word_TAG` tokens, such as the MASC corpus as NLTK ships it.
//!
//! `cargo run -p stillyou-cli --example tagger -- masc_tagged/written/*`

use anyhow::{Context, Result};
use stillyou::Language;
use stillyou::papers::language::Tag;

fn main() -> Result<()> {
    let language = Language::from_bytes(include_bytes!("../../models/language.bin"))?;
    let get_word_class = |tag: Tag| [tag.is_noun(), tag.is_verb(), tag.is_modifier(), tag.is_modal()];
    let (mut token_count, mut exact_count, mut same_class_count) = (0, 0, 0);
    for path in std::env::args().skip(1) {
        let bytes = std::fs::read(&path).context(path)?;
        for line in String::from_utf8_lossy(&bytes).lines() {
            let (words, tags): (Vec<_>, Vec<_>) =
                line.split_whitespace().filter_map(|pair| pair.rsplit_once('_')).unzip();
            for (token, name) in language.tagger.tag_tokens(words).iter().zip(tags) {
                let expected = Tag::from_name(name);
                token_count += 1;
                exact_count += u32::from(expected == Some(token.tag));
                same_class_count +=
                    u32::from(expected.map(get_word_class).unwrap_or_default() == get_word_class(token.tag));
            }
        }
    }
    let to_percent = |count: u32| 100.0 * f64::from(count) / f64::from(token_count);
    println!("{token_count} tokens: {:.1}% have the right tag", to_percent(exact_count));
    println!("{:.1}% are rightly noun, verb, modifier, modal or none of them", to_percent(same_class_count));
    Ok(())
}
