package dev.weir.bloblang.extras;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.builtin.StandardLibrary;
import dev.weir.bloblang.call.Builtin;
import java.util.Collections;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExtraBuiltinsTest {
    private static String run(String query) {
        return Json.toText(Mapping.compile(query).query(List.of(), 0));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
        [null, -1, 18446744073709551615, 1.5, "é", "ff".decode("hex"), 5.timestamp()].format_msgpack().parse_msgpack() => [null,-1,18446744073709551615,1.5,"é","/w==","1970-01-01T00:00:05Z"]
        "810102".decode("hex").parse_msgpack() => {"1":2}
        "db7fffffff".decode("hex").parse_msgpack().catch(e -> e.contains("cut short")) => true
        "dd7fffffff".decode("hex").parse_msgpack().catch(e -> e.contains("invalid")) => true
        "0101".decode("hex").parse_msgpack().catch(e -> e.contains("follows")) => true
        {"b": {"n": 1}, "a": {"n": 1.5}}.json_path("$..n") => [1.5,1]
        "[1.50,2.50]".parse_json(use_number: true).json_path("$[?(@ > 2)]") => [2.50]
        {"a": [{"k": "x"}, {"k": "y"}]}.json_path("$.a[?(@.k == 'y')]") => [{"k":"y"}]
        {"a": [1, 2]}.json_path("$.a[-1]") => 2
        {}.json_path("$.a").catch("missing") => missing
        [1].json_path("$.append(2)".lowercase()).catch(e -> e.contains("functions")) => true
        {"n": "x"}.json_schema({"properties": {"n": {"type": "number"}}}.string()).catch(e -> e.contains("number expected")) => true
        ["  Straße & Co. -- d'été!", "Привет", "__a_b__"].map_each(this.slug()) => ["strasse-and-co-dete","privet","a_b"]
        "other".compare_bcrypt("$2b$04$uIb2WhN6hOOYqRYzM.vL8ezKhIsqh174rTXOZ6ZSiB22AykYO8J1a") => false
        "other".compare_argon2("$argon2id$v=19$m=32,t=1,p=1$c2FsdHNhbHQ$SWYEYmB3nLI") => false
        "x".compare_bcrypt("$2b$31$" + "a".repeat(53)).catch(e -> e.contains("above 18")) => true
        "x".compare_argon2("$argon2id$v=19$m=4096,t=999999999,p=1$c2FsdHNhbHQ$AAAAAAAA").catch(e -> e.contains("above")) => true
        """)
    void givesItsResult(String query, String expected) {
        assertThat(run(query)).isEqualTo(expected);
    }

    @Test
    void eachKindOfFakeVaries() {
        assertThat(FakeValues.KINDS.keySet())
                .hasSize(46)
                .allSatisfy(kind -> assertThat(Integer.valueOf(
                                run("range(0, 60).map_each(fake(\"%s\")).unique().length()".formatted(kind))))
                        .isGreaterThan(1));
        assertThatThrownBy(() -> Mapping.compile("fake(\"emial\")")).hasMessageContaining("email");
    }

    @Test
    void noMethodFailsWithAnythingButBloblangsOwnError() {
        List<String> values = List.of(
                "null", "\"\"", "\"%é\"", "-1", "9223372036854775807", "1.5", "[]", "[null, [1]]", "{\"a\": null}");
        for (Builtin method : StandardLibrary.METHODS.builtins()) {
            for (String target : values) {
                for (String argument : method.params().isEmpty() ? List.of("") : values) {
                    String arguments =
                            String.join(",", Collections.nCopies(method.params().size(), argument));
                    String query = "(%s).%s(%s).string()".formatted(target, method.name(), arguments);

                    Throwable thrown = Assertions.catchThrowable(
                            () -> Mapping.compile(query).query(List.of(), 0));

                    assertThat(thrown == null || thrown instanceof BloblangException)
                            .as("%s threw %s", query, thrown)
                            .isTrue();
                }
            }
        }
    }
}
