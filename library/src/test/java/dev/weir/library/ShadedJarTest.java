package dev.weir.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Checkout;
import dev.weir.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shaded jar, as another project gets it. */
class ShadedJarTest {
    private static final String VERSION = System.getProperty("weir.version");
    private static final Path JAR = Path.of(System.getProperty("weir.jar"));

    @Test
    void everyClassAndNativeLibraryIsUnderWeirsName() throws IOException {
        try (var jar = new ZipFile(JAR.toFile())) {
            List<String> names = jar.stream().map(ZipEntry::getName).toList();
            assertThat(names)
                    .filteredOn(name -> name.endsWith(".class"))
                    .contains("dev/weir/shaded/io/netty/buffer/ByteBuf.class")
                    .allMatch(name -> name.startsWith("dev/weir/"));
            assertThat(names)
                    .filteredOn(name -> name.endsWith(".so"))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("META-INF/native/libdev_weir_shaded_"));
        }
    }

    /** A library that is relocated and not included is looked for under a name that nothing has. */
    @Test
    void everyRelocatedLibraryIsInTheJar() throws IOException {
        List<String> folders = Pattern.compile("<shadedPattern>(dev\\.weir\\.shaded[\\w.]+)<")
                .matcher(Files.readString(Checkout.root().resolve("library/pom.xml")))
                .results()
                .map(found -> found.group(1).replace('.', '/'))
                .toList();
        try (var jar = new ZipFile(JAR.toFile())) {
            assertThat(folders)
                    .isNotEmpty()
                    .allSatisfy(folder -> assertThat(jar.stream()
                                    .anyMatch(entry -> entry.getName().startsWith(folder)))
                            .as(folder)
                            .isTrue());
        }
    }

    @Test
    void theSampleProjectPassesItsTestsOnAnOlderKafkaClient(@TempDir Path directory) throws Exception {
        Path root = Checkout.root();
        Path repository = repositoryWithoutWeir(directory.resolve("repository"));
        publish(repository, "weir-parent", "pom", root.resolve("pom.xml"));
        publish(repository, "weir", "pom", root.resolve("library/dependency-reduced-pom.xml"));
        publish(repository, "weir", "jar", JAR);
        Path sample = Files.createDirectory(directory.resolve("sample"));
        Path original = root.resolve("examples/embedding");
        Files.copy(original.resolve("pom.xml"), sample.resolve("pom.xml"));
        Files.createSymbolicLink(sample.resolve("src"), original.resolve("src"));

        String log = Program.of(Path.of(System.getProperty("weir.mavenHome"), "bin", "mvn")
                        .toString())
                .with("-B", "-ntp", "-f", sample.toString(), "-Dmaven.repo.local=" + repository, "test")
                .withVariable("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
                .run()
                .orThrow();

        assertThat(log).contains("Tests run: 5, Failures: 0, Errors: 0, Skipped: 0");
    }

    /** It shares all else with the user's repository, so that nothing is downloaded twice and no Weir is installed there. */
    private static Path repositoryWithoutWeir(Path repository) throws IOException {
        Files.createDirectory(repository);
        try (Stream<Path> groups = Files.list(Path.of(System.getProperty("weir.localRepository")))) {
            for (Path group : groups.filter(path -> !path.endsWith("dev")).toList()) {
                Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
            }
        }
        return repository;
    }

    private static void publish(Path repository, String artifact, String type, Path file) throws IOException {
        Path directory = Files.createDirectories(repository.resolve("dev/weir/" + artifact + "/" + VERSION));
        Files.copy(file, directory.resolve(artifact + "-" + VERSION + "." + type));
    }
}
