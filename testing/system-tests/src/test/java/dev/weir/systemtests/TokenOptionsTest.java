package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.pipeline.PipelineConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mistakes in asking for a login by token are named before anything connects. */
class TokenOptionsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--token a --token-file b | only one of",
                "--token a --user ada | names its own user",
                "--token a --sasl-mechanism PLAIN | leave out --sasl-mechanism",
                "--sasl-mechanism oauthbearer | needs --token",
                "--token-param scope=a | needs --token-url",
                "--token-url https://id.example --user shop | its secret in --password",
                "--token-url id.example --user shop --password p | must be an https:// or http:// URL",
                "--token-url https://id.example --user shop --password p --token-param scope | expected KEY=VALUE"
            })
    void onTheCommandLine(String options, String complaint) {
        Program.Result result = new CliFixture("127.0.0.1:" + Ports.free(), "", false).run("topic list %s", options);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains(complaint).hasLineCount(1);
    }

    private static String lint(String sasl) {
        return PipelineConfig.fromText("""
                input: {stdin: {}}
                output: {kafka: {addresses: ['127.0.0.1:9092'], topic: t, sasl: %s}}
                cache_resources: [{label: tokens, memory: {}}]
                """.formatted(sasl)).lint().toString();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{mechanism: OAUTHBEARER} | needs access_token",
                "{access_token: s3cret} | only with mechanism: OAUTHBEARER",
                "{mechanism: OAUTHBEARER, token_cache: tokens} | needs token_key",
                "{mechanism: OAUTHBEARER, token_cache: absent, token_key: k} | absent",
                "{mechanism: OAUTHBEARER, oauth2: {enabled: true, client_key: shop}} | token_url must be",
                "{mechanism: OAUTHBEARER, access_token: s3cret, oauth2: {extensions: {a-b: s3cret}}} | the extension 'a-b'"
            })
    void inAPipeline(String sasl, String complaint) {
        assertThat(lint(sasl)).contains(complaint).doesNotContain("s3cret");
    }

    @Test
    void theEmptyFieldsOfBenthossTemplateAskForNothing() {
        assertThat(lint("{mechanism: none, access_token: '', token_cache: '', token_key: '',"
                        + " oauth2: {enabled: false, token_url: '', scopes: [], endpoint_params: {}}}"))
                .isEqualTo("[]");
    }
}
