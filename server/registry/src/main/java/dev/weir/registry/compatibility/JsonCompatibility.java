package dev.weir.registry.compatibility;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.json.JsonSchema;
import dev.weir.schemas.json.JsonSchemaLinks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether one JSON Schema accepts all that another does. This class takes {@code $ref}, {@code allOf}, {@code anyOf} and {@code oneOf}
 * apart, and {@link JsonKeywords} compares the rest. What cannot be shown counts as a fault, which begins with its path.
 */
final class JsonCompatibility {
    private static final int MAX_STEPS = 2_000_000;
    private static final List<String> UNIONS = List.of("anyOf", "oneOf");
    private static final String OWN_KEYWORDS = "";

    /** That the writer's values of these types meet one part of the reader. Nodes count by identity, since a {@code $ref} depends on its place. */
    private record Claim(JsonNode writer, Set<String> types, JsonNode reader, String part) {
        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean equals(@Nullable Object other) {
            return other instanceof Claim claim
                    && writer == claim.writer
                    && reader == claim.reader
                    && types.equals(claim.types)
                    && part.equals(claim.part);
        }

        @Override
        public int hashCode() {
            return Objects.hash(System.identityHashCode(writer), System.identityHashCode(reader), types, part);
        }

        Claim of(JsonNode otherWriter) {
            return new Claim(otherWriter, JsonKeywords.typesOf(otherWriter, types), reader, part);
        }
    }

    private final List<JsonSchemaLinks> links;
    private final Map<Claim, List<String>> verdicts = new HashMap<>();
    /** The claims that hold or are assumed to, in order. Those after one that fails may have rested on it. */
    private final Deque<Claim> trusted = new ArrayDeque<>();

    private int steps;

    private JsonCompatibility(List<JsonSchemaLinks> links) {
        this.links = links;
    }

    static List<String> faults(JsonSchema writer, JsonSchema reader) {
        return new JsonCompatibility(List.of(writer.links(), reader.links()))
                .compare(writer.root(), reader.root()).stream()
                        .map(fault -> "at #" + fault)
                        .toList();
    }

    List<String> compare(JsonNode writer, JsonNode reader) {
        return compare(writer, JsonKeywords.typesOf(writer, JsonKeywords.ALL_TYPES), reader);
    }

    void step() {
        if (++steps > MAX_STEPS) {
            throw new InvalidSchema("The schemas have too many alternatives to be compared");
        }
    }

    private List<String> compare(JsonNode writer, Set<String> types, JsonNode reader) {
        step();
        Faults faults = new Faults();
        faults.addAll(check(new Claim(writer, types, reader, OWN_KEYWORDS)), fault -> fault);
        conjunctsOf(reader).forEach(part -> faults.addAll(compare(writer, types, part), fault -> fault));
        UNIONS.stream()
                .filter(reader::has)
                .forEach(union -> faults.addAll(check(new Claim(writer, types, reader, union)), fault -> fault));
        return faults.list();
    }

    private List<JsonNode> conjunctsOf(JsonNode schema) {
        return Stream.concat(
                        links.stream()
                                .map(each -> each.targetOf(schema))
                                .filter(Objects::nonNull)
                                .limit(1),
                        schema.path("allOf").valueStream())
                .toList();
    }

    private List<String> check(Claim claim) {
        List<String> known = claim.types().isEmpty() ? List.of() : verdicts.putIfAbsent(claim, List.of());
        if (known != null) {
            return known;
        }
        step();
        trusted.push(claim);
        List<String> faults = prove(claim);
        if (!faults.isEmpty()) {
            for (Claim later = trusted.pop(); !later.equals(claim); later = trusted.pop()) {
                verdicts.remove(later);
            }
            verdicts.put(claim, faults);
        }
        return faults;
    }

    /** Any one part of the writer is enough, since its values meet them all. The faults are those of the last that was tried. */
    private List<String> prove(Claim claim) {
        JsonNode writer = claim.writer();
        List<String> faults = claim.part().equals(OWN_KEYWORDS)
                ? new JsonKeywords(this, writer, claim.reader()).faults(claim.types())
                : inSomeBranch(claim);
        for (JsonNode part : conjunctsOf(writer)) {
            faults = faults.isEmpty() ? faults : check(claim.of(part));
        }
        for (String union : UNIONS) {
            if (!faults.isEmpty() && writer.has(union)) {
                Faults ofBranches = new Faults();
                writer.get(union).forEach(branch -> ofBranches.addAll(check(claim.of(branch)), fault -> fault));
                faults = ofBranches.list();
            }
        }
        return faults;
    }

    /** As by Confluent, a oneOf may gain branches although a value might then fit two. */
    private List<String> inSomeBranch(Claim claim) {
        Faults faults = new Faults();
        for (String type : claim.types()) {
            List<String> nearest = List.of(", no branch of " + claim.part() + " takes the type " + type);
            for (JsonNode branch : claim.reader().get(claim.part())) {
                List<String> ofBranch = compare(claim.writer(), Set.of(type), branch);
                if (ofBranch.isEmpty()
                        || (ofBranch.get(0).startsWith("/") && !nearest.get(0).startsWith("/"))) {
                    nearest = ofBranch;
                }
                if (nearest.isEmpty()) {
                    break;
                }
            }
            faults.addAll(nearest, fault -> fault);
        }
        return faults.list();
    }
}
