package dev.weir.connectors.javascript;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what a script requires, by the rules of CommonJS. */
final class ScriptModules {
    private static final Pattern PROMISES = Pattern.compile("\\b(async|Promise|queueMicrotask|fromAsync)\\b");
    private static final Pattern PATH = Pattern.compile("\\.{1,2}(/.*)?|/.*");

    /** The engine gets it as an object with these fields. */
    record Source(String text, String directory, boolean mayUsePromises) {}

    private final List<Path> globalFolders;

    ScriptModules(List<String> globalFolders) {
        this.globalFolders = globalFolders.stream().map(Path::of).toList();
    }

    static Source inline(String code) {
        return sourceOf(code, Path.of("").toAbsolutePath());
    }

    static Source read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException("there is no file " + file);
        }
        String text = Json.toText(Files.readAllBytes(file))
                .replaceFirst("^\uFEFF", "")
                .replaceFirst("^#!", "//");
        return sourceOf(text, requireNonNull(file.toAbsolutePath().getParent()));
    }

    Path resolve(String name, Path from) throws IOException {
        Stream<Path> folders = PATH.matcher(name).matches()
                ? Stream.of(from)
                : Stream.concat(
                        Stream.iterate(from, Objects::nonNull, Path::getParent)
                                .map(folder -> folder.resolve("node_modules")),
                        globalFolders.stream());
        for (Path folder : folders.toList()) {
            Path place = folder.resolve(name);
            Optional<Path> found = asFile(place);
            if (found.isEmpty()) {
                found = asPackage(place);
            }
            if (found.isPresent()) {
                return found.get().toRealPath();
            }
        }
        throw new IOException("cannot find the module '" + name + "' from " + from);
    }

    private static Source sourceOf(String text, Path directory) {
        return new Source(text, directory.toString(), PROMISES.matcher(text).find());
    }

    private static Optional<Path> asFile(Path place) {
        return Stream.of("", ".js", ".json")
                .map(ending -> Path.of(place + ending))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private static Optional<Path> asPackage(Path folder) throws IOException {
        Path manifest = folder.resolve("package.json");
        String main = "index";
        try {
            if (Files.isRegularFile(manifest)
                    && Json.get(Json.parse(Json.toBytes(read(manifest).text())), "main") instanceof String named) {
                main = named;
            }
        } catch (BloblangException e) {
            throw new IOException(manifest + " is not JSON", e);
        }
        return Stream.of(main, main + "/index", "index")
                .flatMap(entry -> asFile(folder.resolve(entry)).stream())
                .findFirst();
    }
}
