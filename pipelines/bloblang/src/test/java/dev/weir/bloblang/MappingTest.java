package dev.weir.bloblang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MappingTest {
    private static final String QUAKE =
            "{\"id\":\"ak1\",\"mag\":2.5,\"felt\":9007199254740993,\"tags\":[\"b\",\"a\",\"b\"],\"at\":{\"x.y\":1,\"km\":null}}";

    private static MessageView message(String content, String error) {
        return new MessageView() {
            @Override
            public byte[] bytes() {
                return content.getBytes(UTF_8);
            }

            @Override
            public Object structured() {
                return Json.parse(bytes());
            }

            @Override
            public Map<String, Object> metadata() {
                return Map.of("partition", 3L);
            }

            @Override
            public String error() {
                return error;
            }
        };
    }

    private static final List<MessageView> BATCH = List.of(message(QUAKE, null), message("{\"mag\":4}", "boom"));

    private static String run(String source) {
        return Json.toText(Mapping.compile(source).map(BATCH, 0).value());
    }

    static Stream<String> examples() {
        return """
                root.a.b = this.id => {"a":{"b":"ak1"}}
                root = [this.tags.0, this.tags.index(-1), this.at."x.y", this.missing] => ["b","b",1,null]
                root = this.felt + 1 => 9007199254740994
                root = [1 + 2 * 3, 7 / 2, 7 % 4, -this.mag, 2 > 1 && !false] => [7,3.5,3,-2.5,true]
                root = this.at.km | this.at.depth | "none" => none
                let m = this.mag; root = if $m > 5 { "big" } else if $m > 2 { "felt" } else { "small" } => felt
                root = match this.id { "x" => 1, this.has_prefix("ak") => 2, _ => 3 } => 2
                map twice { root = this * 2 }; root = this.mag.apply("twice") => 5
                root = this.at.(a -> a."x.y" + 1) => 2
                root = {(this.id): 1, "gone": deleted(),} => {"ak1":1}
                root = this.without("tags", "at.km", "felt") => {"at":{"x.y":1},"id":"ak1","mag":2.5}
                root = this.tags.unique().sort().map_each(t -> t.uppercase()).join("+") => A+B
                root = [this.tags.filter(t -> t != "b"), [[1], [2]].flatten()].flatten().length() => 3
                root = "%s:%05.1f:%v".format(this.id, this.mag, true) => ak1:002.5:true
                root = " a-b ".trim().replace_all(old: "-", new: "_").re_replace_all("(a)_", "${1}${1}") => aab
                root = ["12".number(), 12.string(), "abc".contains("b"), this.get("at.km").or(0)] => [12,"12",true,0]
                root = "abc".hash("sha256").encode("hex")[:8] => ba7816bf
                root = 1517363399.ts_format("2006-01-02 15:04:05 Mon", "UTC") => 2018-01-31 01:49:59 Wed
                root = "".not_empty().catch("empty") => empty
                root = [meta("partition"), metadata("partition"), @partition, metadata("none")] => ["3",3,3,null]
                meta partition = 4; root = [@partition, metadata("partition")] => [4,3]
                root = [batch_index(), batch_size(), json("mag").from(1), json("mag").from_all().sum()] => [0,2,4,6.5]
                meta e = ""; root = [root_meta("e"), @e] => [null,""]
                this.a = 1 => {"this":{"a":1}}
                root = [match 7 { 3 + 4 => "sum", _ => "no" }, throw("why").catch(this)] => ["sum","why"]
                root = [errored(), errored().from(1), error().from(1)] => [false,true,"boom"]
                root = [random_int(min: 4, max: 4), uuid_v4().length(), content().length() > 0] => [4,36,true]
                """.lines();
    }

    @ParameterizedTest
    @MethodSource("examples")
    void givesBenthossResult(String example) {
        int arrow = example.lastIndexOf(" => ");

        assertThat(run(example.substring(0, arrow).replace("; ", "\n"))).isEqualTo(example.substring(arrow + 4));
    }

    @Test
    void aMutationStartsFromTheDocumentAndLeavesItsInputAlone() {
        MessageView input = MessageView.of("{\"a\":{\"b\":1}}".getBytes(UTF_8));
        Object before = input.structured();

        assertThat(Json.toText(Mapping.compile("root.a.c = 2")
                        .mutate(List.of(input), 0)
                        .value()))
                .isEqualTo("{\"a\":{\"b\":1,\"c\":2}}");
        assertThat(Json.toText(before)).isEqualTo("{\"a\":{\"b\":1}}");
    }

    @Test
    void aMessageMayBeDeletedOrOnlyHaveItsMetadataChanged() {
        assertThat(Mapping.compile("root = deleted()").map(BATCH, 0).isDeleted())
                .isTrue();

        MappingResult result =
                Mapping.compile("meta = deleted()\nmeta id = this.id").map(BATCH, 0);
        assertThat(result.hasValue()).isFalse();
        assertThat(result.metadata()).isEqualTo(Map.of("id", "ak1"));
    }

    @Test
    void aCounterKeepsCountingInOneCompiledMapping() {
        Mapping counting = Mapping.compile("root = counter()");

        assertThat(List.of(counting.query(BATCH, 0), counting.query(BATCH, 0))).containsExactly(1L, 2L);
    }

    @Test
    void interpolationReplacesQueriesAndHonoursItsEscape() {
        assertThat(Interpolation.compile("${! this.id }/${!@partition}/${{!x}}").text(BATCH, 0))
                .isEqualTo("ak1/3/${!x}");
        assertThat(Interpolation.compile("plain").constant()).contains("plain");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "root.b = this.id.upercase()|did you mean 'uppercase'",
                "root.b = this.id.geoip_city()|'geoip_city' is unsupported",
                "root.b = this.id.replace_all(old: 1)|missing argument 'new'",
                "root.b = (1 +|line 2"
            },
            quoteCharacter = '"')
    void aMistakeIsNamedWithItsPlaceWhenCompiling(String secondLine, String words) {
        assertThatThrownBy(() -> Mapping.compile("root.a = 1\n" + secondLine))
                .isInstanceOfSatisfying(
                        BloblangException.class,
                        failure -> assertThat(failure.line()).isEqualTo(2))
                .hasMessageContaining(words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "map again { root = this.apply(\"again\") }\nroot = this.apply(\"again\")",
                "root = range(0, 9000000000000)",
                "root = range(0, 9999).map_each(range(0, 9999).catch([]))",
                "root = range(0, 99).fold([1], it -> it.tally.concat(it.tally))",
                "root = range(0, 99).fold(\"aaaaaaaaaaaaaaaa\", it -> it.tally.replace_all(\"a\", it.tally))",
                "root = range(0, 99999).fold([], it -> [it.tally]).format_json()",
                "root = range(0, 99999).fold([], it -> [it.tally]).collapse()",
                "root = \"ab\".repeat(9223372036854775807)",
                "root = \"[\".repeat(99999).parse_yaml()",
                "root = \"&a [*a]\".parse_yaml()",
                "root = \"<a>\".repeat(99999).parse_xml()",
                "root = this.id + 1",
                "root = this.mag / 0"
            })
    void whatCannotFinishEndsInAnError(String source) {
        assertThatThrownBy(() -> run(source)).isInstanceOf(BloblangException.class);
    }

    @Property
    void anyTextCompilesOrGivesBloblangsOwnError(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> examples = examples().toList();
        StringBuilder source =
                new StringBuilder(examples.get(random.nextInt(examples.size())).split(" => ", -1)[0]);
        source.setCharAt(random.nextInt(source.length()), "(){}[].,\"$@|\\=-0 ".charAt(random.nextInt(17)));
        try {
            assertThat(Mapping.compile(source.toString()).map(BATCH, 0).metadata())
                    .isNotNull();
        } catch (BloblangException failure) {
            assertThat(failure.reason()).isNotBlank();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            root.n = this.n * 2; root.m = this.n + json("n")           | {"m":8,"n":4,"o":{"a":1}}
            root.o = deleted(); root.n = [this.o, content().string()]  | {"n":[null,"{\\"n\\":2}"]}
            let o = this.o; root.o.a = 5; root.o.b = 6; root.n = $o    | {"n":{"a":1},"o":{"a":5,"b":6}}
            root.n = 3; root = {"x": 1}; root.y = [this.n, this.x]     | {"x":1,"y":[3,null]}
            root.n = 3; root.o = [1].map_each(v -> this.n)             | {"n":3,"o":[3]}
            meta partition = 4; root = [metadata("partition"), meta("partition")] | [4,"4"]
            """)
    void aMutationSeesItsEarlierAssignments(String source, String expected) {
        List<MessageView> batch = List.of(message("{\"n\":2,\"o\":{\"a\":1}}", null));

        assertThat(Json.toText(Mapping.compile(source.replace("; ", "\n"))
                        .mutate(batch, 0)
                        .value()))
                .isEqualTo(expected);
    }

    @Test
    void nullMetadataKeepsItsKeyAndIsWrittenAsNull() {
        MappingResult result = Mapping.compile("meta k = this.missing\nroot = [@, @k, root_meta(\"k\")]")
                .map(BATCH, 0);

        assertThat(Json.toText(result.value())).isEqualTo("[{\"k\":null,\"partition\":3},null,\"null\"]");
        assertThat(Json.toText(Map.copyOf(result.metadata()).get("k"))).isEqualTo("null");
    }

    @Test
    void anEmptyKeyIsNullToAFallbackAndStaysEmptyWhenInterpolated() {
        record Keyless(Map<String, Object> metadata, String error, Object structured) implements MessageView {
            @Override
            public byte[] bytes() {
                return new byte[0];
            }
        }
        List<MessageView> batch = List.of(new Keyless(Map.of("key", ""), null, null));

        assertThat(Interpolation.compile("<${! meta(\"key\") }><${! meta(\"key\") | \"none\" }><${! meta(\"other\") }>")
                        .text(batch, 0))
                .isEqualTo("<><none><null>");
    }
}
