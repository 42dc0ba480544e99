//! The page that shows the gallery. It needs only the GIFs beside it.

use super::Effect;

pub fn html<'a>(effects: impl Iterator<Item = &'a Effect>, note: &str) -> String {
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        note = escaped(note),
        cards = String::from_iter(effects.map(card))
    )
}

fn card(effect: &Effect) -> String {
    let [gif, name, title, description] =
        [&effect.gif(), &effect.name, &effect.name.replace('_', " "), &effect.description].map(|text| escaped(text));
    format!(
        r#"<figure id="{name}">
  <a href="{gif}"><img src="{gif}" alt="{title}" loading="lazy"></a>
  <figcaption><h2>{title}</h2><code>eddyline edit {name}</code><p>{description}</p></figcaption>
</figure>
"#
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_effect_is_shown_with_its_text_escaped() {
        let description = r#"Smoke & "fire" <b>{note}"#.into();
        let effect = Effect { name: "dam_break".into(), description, has_quality: true, size: None };
        let page = html([&effect].into_iter(), "1 < 2");
        for part in
            [r#"src="dam_break.gif""#, "<h2>dam break</h2>", "Smoke &amp; &quot;fire&quot; &lt;b&gt;{note}", "1 &lt; 2"]
        {
            assert!(page.contains(part), "{part} is not in {page}");
        }
        assert!(!page.contains("//"), "it must work with no network");
    }
}
