package dev.weir.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.MarkdownLinks;
import dev.weir.harness.Program;
import dev.weir.harness.QuickStart;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked read-only under a path with a space, and run through a link by a user who is not root. */
class ArchiveTest {
    private static final String NOBODY = "65534";

    @TempDir
    static Path directory;

    private static Program shell;

    @BeforeAll
    static void install() throws Exception {
        Program.of("sh", "-ec", """
                        cd "$0"
                        mkdir 'read only' 'my home'
                        tar -xzf "$1" -C 'read only' --strip-components=1
                        ln -s '../read only/bin/weir' '../read only/examples' 'my home'
                        chmod -R a-w 'read only'
                        chmod a+rx . 'read only'
                        chmod 777 'my home'
                        """)
                .with(directory.toString(), System.getProperty("weir.archive"))
                .run()
                .orThrow();
        Program asUser = Program.of("id", "-u").run().orThrow().strip().equals("0")
                ? Program.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups")
                : Program.of();
        shell = asUser.with("bash", "-c", "cd && eval \"$0\"")
                .withVariable("HOME", directory.resolve("my home").toString())
                .withVariable("XDG_CACHE_HOME", "");
        assertThat(shell.with("touch examples/new").run().err()).contains("examples/new");
    }

    @AfterAll
    static void allowRemoval() throws Exception {
        Program.of("chmod", "-R", "u+w", directory.toString()).run().orThrow();
    }

    @Test
    void theReadmesCommandsWork() throws Exception {
        Map<String, String> printed = QuickStart.run(shell, directory.resolve("weir.log"));

        assertThat(printed.get("./weir topic consume earthquakes-classified --count 5")
                        .lines())
                .hasSize(5)
                .allMatch(event -> event.contains("\"class\":"));
        assertThat(printed.get("./weir lag")).contains("quickstart");
        assertThat(printed.get("./weir serve --pipelines examples/quickstart"))
                .contains("Data directory: ", "my home/weir-data", "Durability: ", "http://", "Ready for Kafka clients")
                .doesNotContain("ERROR");
        assertThat(directory.resolve("my home/.cache/weir")).isDirectoryContaining("glob:**.jsa");
        assertThat(shell.with("./weir storage verify").run().orThrow()).contains("sound: true");
    }

    @Test
    void itHasJustTheLibrariesThatItsJarNames() throws IOException {
        Path home = directory.resolve("read only");
        try (var jar = new JarFile(home.resolve("weir.jar").toFile());
                Stream<Path> libraries = Files.list(home.resolve("lib"))) {
            String classPath = jar.getManifest().getMainAttributes().getValue("Class-Path");
            assertThat(libraries.map(library -> home.relativize(library).toString()))
                    .containsExactlyInAnyOrder(classPath.split(" ", -1));
        }
    }

    @Test
    void everyLibraryComesWithItsLicence() throws IOException {
        Path home = directory.resolve("read only");
        String notices = Files.readString(home.resolve("licenses/README.md"));
        List<MatchResult> listed = Pattern.compile("(?m)^ +((?:\\([^)]+\\) )+).*\\([\\w.-]+:([\\w.-]+):(\\S+) - ")
                .matcher(Files.readString(home.resolve("licenses/THIRD-PARTY.txt")))
                .results()
                .toList();

        try (Stream<Path> libraries = Files.list(home.resolve("lib"))) {
            assertThat(libraries.filter(jar -> !jar.getFileName().toString().startsWith("weir-")))
                    .isNotEmpty()
                    .allSatisfy(jar -> {
                        MatchResult entry = listed.stream()
                                .filter(row ->
                                        jar.getFileName().toString().startsWith(row.group(2) + "-" + row.group(3)))
                                .findAny()
                                .orElseThrow(() -> new AssertionError(jar + " is not listed"));
                        assertThat(hasItsOwnLicence(jar)
                                        || notices.contains("`" + entry.group(2) + "`")
                                        || needsNoNotice(entry.group(1), home))
                                .as("%s needs a row in packaging/licenses/README.md", jar)
                                .isTrue();
                    });
        }
    }

    private static boolean hasItsOwnLicence(Path library) throws IOException {
        try (var jar = new JarFile(library.toFile())) {
            return jar.stream().anyMatch(entry -> entry.getName().matches("META-INF/.*LICENSE(\\.txt|\\.md)?"));
        }
    }

    /** The texts of MIT and BSD are nothing without the holder's name. */
    private static boolean needsNoNotice(String licences, Path home) {
        return licences.contains("(MIT-0)")
                || licences.contains("(Public Domain)")
                || Stream.of("Apache-2.0", "EPL-2.0", "LGPL-2.1", "MPL-2.0")
                        .anyMatch(name -> licences.contains("(" + name + ")")
                                && Files.exists(home.resolve("licenses/" + name + ".txt")));
    }

    @Test
    void itHasEveryFileThatItsPagesLinkTo() throws IOException {
        try (Stream<Path> tree = Files.walk(directory.resolve("read only"))) {
            List<Path> pages =
                    tree.filter(file -> file.toString().endsWith(".md")).toList();
            assertThat(pages).isNotEmpty();
            assertThat(MarkdownLinks.brokenIn(pages)).isEmpty();
        }
    }

    @Test
    void itRunsWithNowhereToKeepACache() throws Exception {
        Program.Result result =
                shell.with("XDG_CACHE_HOME=$PWD/examples ./weir --version").run();

        assertThat(result.orThrow()).startsWith("weir ");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        Program.Result result = shell.with("""
                        source <(./weir completion)
                        completer=$(complete -p weir | sed 's/.*-F \\([^ ]*\\).*/\\1/')
                        complete_line() {
                          COMP_WORDS=("$@") COMP_LINE="$*" COMP_CWORD=$(($# - 1))
                          "$completer"
                          echo "${COMPREPLY[@]}"
                        }
                        complete_line weir sto
                        complete_line weir topic trim --dry
                        """).run();

        assertThat(result.orThrow().lines()).containsExactly("storage", "--dry-run");
    }
}
