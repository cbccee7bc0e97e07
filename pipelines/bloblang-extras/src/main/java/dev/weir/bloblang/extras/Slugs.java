package dev.weir.bloblang.extras;

import com.anyascii.AnyAscii;
import dev.weir.bloblang.value.MemoryBudget;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Text as a part of a URL. */
final class Slugs {
    /** The words for an ampersand and an at sign. Any other language has those of English. */
    private static final Map<String, List<String>> WORDS = Map.of(
            "de",
            List.of("und", "an"),
            "es",
            List.of("y", "en"),
            "fi",
            List.of("ja", "at"),
            "fr",
            List.of("et", "arobase"),
            "it",
            List.of("e", "chiocciola"),
            "nl",
            List.of("en", "at"),
            "pl",
            List.of("i", "na"),
            "pt",
            List.of("e", "em"),
            "sv",
            List.of("och", "snabel a"),
            "tr",
            List.of("ve", "et"));

    private Slugs() {}

    static String of(String text, String language) {
        MemoryBudget.current().require(10.0 * text.length());
        String code = language.toLowerCase(Locale.ROOT);
        List<String> words = WORDS.getOrDefault(code, List.of("and", "at"));
        String spelt = text.toLowerCase(Locale.ROOT)
                .replaceAll("[\"'’]", "")
                .replace("&", words.get(0))
                .replace("@", words.get(1));
        if (code.equals("de")) {
            spelt = spelt.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue");
        }
        String hyphenated =
                AnyAscii.transliterate(spelt).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "-");
        return hyphenated.replaceAll("^[-_]+|(?<![-_])[-_]++$", "");
    }
}
