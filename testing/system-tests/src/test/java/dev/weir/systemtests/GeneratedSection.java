package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The part of a page between the two comments that carry its name. */
final class GeneratedSection {
    private GeneratedSection() {}

    static void assertCurrent(String page, String name, String content) throws IOException {
        Path file = Checkout.root().resolve(page);
        String text = Files.readString(file);
        String opening = "<!-- generated: " + name + " -->\n";
        assertThat(text).contains(opening);
        int from = text.indexOf(opening) + opening.length();
        String current = text.substring(0, from) + content + text.substring(text.indexOf("\n<!-- end -->", from - 1));
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(file, current);
        }
        assertThat(file)
                .as("to bring it up to date, run this test with -Ddocs.update")
                .content(UTF_8)
                .isEqualTo(current);
    }
}
