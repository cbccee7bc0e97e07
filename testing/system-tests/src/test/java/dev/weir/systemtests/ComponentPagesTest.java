package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Checkout;
import dev.weir.pipeline.api.ComponentProvider;
import dev.weir.pipeline.host.ComponentReference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ComponentPagesTest {
    /** Lint tells users of these, in place of a component that Weir lacks. */
    @Test
    void eachSubstituteExistsAndIsForSomethingThatDoesNot() throws IOException {
        Map<String, String> pages = ComponentReference.pages();
        List<String> lines = Files.readAllLines(Checkout.root()
                .resolve("pipelines/pipeline/src/main/resources/dev/weir/pipeline/schema/substitutes.txt"));
        assertThat(lines).isNotEmpty().allSatisfy(line -> {
            String[] parts = line.split(" ", 3);
            assertThat(pages.get(parts[0].replace('_', '-') + "s.md"))
                    .doesNotContainPattern("(?m)^## (" + parts[1] + ")$");
            Pattern.compile("`(\\w+)`")
                    .matcher(parts[2])
                    .results()
                    .forEach(name -> assertThat(pages.values())
                            .as(line)
                            .anyMatch(page -> page.contains("\n## " + name.group(1) + "\n")));
            Pattern.compile("docs/[\\w/-]+\\.md")
                    .matcher(parts[2])
                    .results()
                    .forEach(page ->
                            assertThat(Checkout.root().resolve(page.group())).exists());
        });
    }

    @Test
    void thePagesMatchTheDeclarations() throws IOException {
        for (Map.Entry<String, String> page : ComponentReference.pages().entrySet()) {
            Path file = Checkout.root().resolve("docs/reference/components").resolve(page.getKey());
            if (Boolean.getBoolean("docs.update")) {
                Files.createDirectories(file.getParent());
                Files.writeString(file, page.getValue());
            }

            assertThat(file)
                    .as("to bring it up to date, run this test with -Ddocs.update")
                    .content(UTF_8)
                    .isEqualTo(page.getValue());
        }
    }

    /** Otherwise a config would find the component only if it also named another of the family. */
    @Test
    void everyFamilyAdmitsToEachOfItsComponents() {
        assertThat(ServiceLoader.load(ComponentProvider.class))
                .isNotEmpty()
                .allSatisfy(family -> assertThat(family.components())
                        .map(component -> component.declaration().name())
                        .allMatch(family::mayDeclare, "is named in mayDeclare"));
    }
}
