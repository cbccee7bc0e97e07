package dev.weir.bloblang.extras;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MessageView;
import dev.weir.bloblang.builtin.StandardLibrary;
import dev.weir.bloblang.call.Builtin;
import dev.weir.bloblang.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the example of each declaration, on the batch that the manual describes. */
class BuiltinExamplesTest {
    @TempDir
    static Path directory;

    @SuppressWarnings("ArrayRecordComponent") // Samples are never compared.
    private record Sample(byte[] bytes, Map<String, Object> metadata, String error) implements MessageView {
        @Override
        public Object structured() {
            return Json.parse(bytes);
        }

        @Override
        public Map<String, String> errorSource() {
            return error == null
                    ? Map.of()
                    : Map.of("name", "mapping", "label", "check", "path", "pipeline.processors.0");
        }
    }

    static Stream<Named<Builtin>> builtins() {
        return Stream.of(StandardLibrary.FUNCTIONS, StandardLibrary.METHODS)
                .flatMap(library -> library.builtins().stream())
                .map(builtin -> Named.of(builtin.signature(), builtin));
    }

    /** Go's standard library signed the tokens. The three RSA keys are in the three forms of PEM. */
    private static String run(String query) throws IOException {
        Map<String, Object> metadata = new HashMap<>(Map.of("topic", "quakes", "partition", 3L));
        try (InputStream in = BuiltinExamplesTest.class.getResourceAsStream("tokens.json")) {
            metadata.putAll(Values.object(Json.parse(in.readAllBytes())));
        }
        List<Sample> batch = List.of(
                new Sample("{\"id\":\"ak1\",\"mag\":2.50}".getBytes(UTF_8), metadata, null),
                new Sample("{\"mag\":4}".getBytes(UTF_8), Map.of(), "no depth"));
        return Json.toText(Json.write(Mapping.compile(query)
                .withEnvironment(Map.of(
                        "STAGE",
                        "prod",
                        "SAMPLE",
                        Files.writeString(directory.resolve("sample.json"), "{\"depth\":10}")
                                .toString()))
                .query(batch, 0)));
    }

    @ParameterizedTest
    @MethodSource("builtins")
    void eachHasAnExampleThatCallsItAndHolds(Builtin builtin) throws IOException {
        Builtin.Example example = builtin.example();
        assertThat(example.query()).containsPattern("\\b" + builtin.name() + "\\(");
        if (example.result().startsWith("!")) {
            assertThatThrownBy(() -> run(example.query()))
                    .isInstanceOf(BloblangException.class)
                    .hasMessageStartingWith("failed assignment")
                    .hasMessageEndingWith(example.result().substring(1));
        } else {
            assertThat(run(example.query())).isEqualTo(example.result());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hs256", "hs384", "hs512", "rs256", "rs384", "rs512", "es256", "es384", "es512"})
    void aTokenWithOtherClaimsThanWereSignedIsRefused(String algorithm) {
        String forged = "@#_token.split(\".\").(p -> [p.0, \"{}\".encode(\"base64rawurl\"), p.2]).join(\".\")";

        assertThatThrownBy(() -> run((forged + ".parse_jwt_#(@#_key)").replace("#", algorithm)))
                .hasMessageContaining("no valid");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "es256(@es384_private)",
                "es256(@es512_private)",
                "es256(@rs256_private)",
                "rs256(@es256_private)",
                "rs256(@rs256_public)"
            })
    void aKeyOfAnotherKindSignsNothing(String call) {
        assertThatThrownBy(() -> run("{}.sign_jwt_" + call)).hasMessageContaining("no private key for");
    }

    @Test
    void aTokenCannotChooseToHaveThePublicKeyTakenForASecret() {
        assertThatThrownBy(() -> run("{}.sign_jwt_hs256(@rs256_key).parse_jwt_rs256(@rs256_key)"))
                .hasMessageContaining("no valid RS256 signature");
    }
}
