package dev.weir.bloblang.syntax;

import dev.weir.bloblang.runtime.MappingBody;
import dev.weir.bloblang.runtime.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a whole file: statements, map definitions and imports, or else one query. */
public final class MappingParser {
    private final SourceCursor in;

    private final NamedMaps maps;
    /** The files being read, outermost first. */
    private final List<Path> importChain;

    private final Set<Path> imported;

    private MappingParser(
            String source, @Nullable Path directory, NamedMaps maps, List<Path> importChain, Set<Path> imported) {
        this.in = new SourceCursor(source.replace("\r\n", "\n"), directory);
        this.maps = maps;
        this.importChain = importChain;
        this.imported = imported;
    }

    public static MappingBody parse(String source, @Nullable Path directory, Footprint footprint) {
        NamedMaps maps = new NamedMaps(footprint);
        MappingBody program = new MappingParser(source, directory, maps, List.of(), new HashSet<>()).file();
        maps.checkUses();
        return program;
    }

    private MappingBody file() {
        in.take("\uFEFF");
        int start = in.skipBlank().offset();
        if (in.atEnd()) {
            throw in.expected("a mapping");
        } else if (takeDirective("from")) {
            MappingBody program = parseFile(start, path(start));
            expectEnd();
            return program;
        }
        try {
            return statements();
        } catch (SyntaxError asStatements) {
            int reached = in.offset();
            in.moveTo(start);
            try {
                return loneQuery();
            } catch (SyntaxError asQuery) {
                // The reading that got further is the one that the author meant.
                throw in.offset() > reached ? asQuery : asStatements;
            }
        }
    }

    private MappingBody loneQuery() {
        StatementParser parser = new StatementParser(in, maps, false);
        Statement query = parser.loneQuery();
        expectEnd();
        return parser.program(query);
    }

    private void expectEnd() {
        if (!in.skipBlank().atEnd()) {
            throw in.expected("the end");
        }
    }

    private MappingBody statements() {
        StatementParser parser = new StatementParser(in, maps, false);
        List<Statement> statements = new ArrayList<>();
        while (!in.skipBlank().atEnd()) {
            int start = in.offset();
            if (takeDirective("import")) {
                Path file = path(start);
                if (imported.add(file) || importChain.contains(file)) {
                    parseFile(start, file);
                }
            } else if (takeDirective("map")) {
                defineMap(start);
            } else {
                statements.add(parser.statement());
            }
            if (!in.skipSpaces().atEnd() && !in.isAt("\n")) {
                throw in.expected("a line break");
            }
        }
        return parser.program(Statement.block(statements));
    }

    /** The same word may be the name of a field. */
    private boolean takeDirective(String keyword) {
        int start = in.offset();
        if (in.takeKeyword(keyword) && (in.isAt("\"") || SourceCursor.isWordPart(in.peek()))) {
            return true;
        }
        in.moveTo(start);
        return false;
    }

    private void defineMap(int start) {
        String name = in.name("the name of the map");
        StatementParser parser = new StatementParser(in, maps, true);
        if (!maps.define(name, parser.program(parser.block()))) {
            throw in.errorAt(start, "map '" + name + "' is defined twice");
        }
    }

    private Path path(int start) {
        Path directory = in.directory;
        if (directory == null) {
            throw in.errorAt(start, "no file can be read here");
        }
        String name = in.quoted();
        try {
            return directory.resolve(name).toRealPath();
        } catch (IOException | InvalidPathException e) {
            throw in.errorAt(start, "cannot find '" + name + "' from " + directory.toAbsolutePath());
        }
    }

    private MappingBody parseFile(int start, Path file) {
        if (importChain.contains(file)) {
            throw in.errorAt(start, file.getFileName() + " imports itself");
        }
        List<Path> chain = Stream.concat(importChain.stream(), Stream.of(file)).toList();
        try {
            return new MappingParser(Files.readString(file), file.resolveSibling(""), maps, chain, imported).file();
        } catch (IOException e) {
            throw in.errorAt(start, "cannot read " + file + ": " + e.getMessage());
        } catch (SyntaxError error) {
            throw in.errorAt(start, "in " + file + ", " + error.getMessage());
        }
    }
}
