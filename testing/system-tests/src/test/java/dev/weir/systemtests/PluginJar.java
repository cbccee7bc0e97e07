package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;

/** A user's plug-in, compiled from source into a jar of its own. It adds the processor {@code shout}. */
final class PluginJar {
    private static final String SOURCE = """
            import dev.weir.pipeline.api.*;

            public class Shout implements ComponentProvider {
                public java.util.List<Component> components() {
                    return java.util.List.of(Component.processor("shout", "Appends a suffix.", Type.string(),
                            (suffix, context) -> Processor.forEach(message -> message.withText(message.text() + suffix))));
                }
            }""";

    static final String CONFIG = """
            input: {generate: {count: 1, mapping: 'root = "hello"'}}
            pipeline: {processors: [shout: '!']}
            http: {enabled: false}""";

    private PluginJar() {}

    static Path build(Path directory) throws IOException {
        Path source = Files.writeString(directory.resolve("Shout.java"), SOURCE);
        int exitCode = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-cp", System.getProperty("java.class.path"), source.toString());
        assertThat(exitCode).isZero();
        Path jar = directory.resolve("shout.jar");
        try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new ZipEntry("Shout.class"));
            Files.copy(directory.resolve("Shout.class"), out);
            out.putNextEntry(new ZipEntry("META-INF/services/dev.weir.pipeline.api.ComponentProvider"));
            out.write("Shout\n".getBytes(UTF_8));
        }
        return jar;
    }
}
