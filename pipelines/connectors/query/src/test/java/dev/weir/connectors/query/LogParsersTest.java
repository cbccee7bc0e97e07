package dev.weir.connectors.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogParsersTest {
    private static String parse(String yaml, String line) throws InterruptedException {
        try (var tester = new ComponentTester()) {
            Message result = tester.processor(yaml)
                    .process(List.of(Message.of(line)))
                    .get(0)
                    .get(0);
            return result.error() == null ? result.text().replace('"', '\'') : "error: " + result.error();
        }
    }

    @Test
    void grokReadsAnAccessLog() throws InterruptedException {
        assertThat(parse(
                        "grok: {expressions: ['%{COMBINEDAPACHELOG}']}",
                        "10.1.2.30 - ann [05/Mar/2026:08:01:02 +0100] \"GET /a?b=1 HTTP/1.1\" 404 - \"-\" \"curl/8\""))
                .isEqualTo(
                        "{'agent':'\\'curl/8\\'','auth':'ann','clientip':'10.1.2.30','httpversion':'1.1','ident':'-','referrer':'\\'-\\'',"
                                + "'request':'/a?b=1','response':'404','timestamp':'05/Mar/2026:08:01:02 +0100','verb':'GET'}");
    }

    @Test
    void grokReadsBothFormsOfAnErrorLog() throws InterruptedException {
        String grok = "grok: {expressions: ['%{HTTPD_ERRORLOG}']}";
        assertThat(parse(grok, "[Thu Mar 05 08:01:02 2026] [error] [client 10.1.2.30] No such file: /a"))
                .isEqualTo(
                        "{'clientip':'10.1.2.30','errormsg':'No such file: /a','loglevel':'error','timestamp':'Thu Mar 05 08:01:02 2026'}");
        assertThat(
                        parse(
                                grok,
                                "[Thu Mar 05 08:01:02.123456 2026] [proxy:warn] [pid 7:tid 8] (111)Refused: [client 10.1.2.30:55] AH00957: down"))
                .isEqualTo(
                        "{'client':'10.1.2.30','clientport':'55','errorcode':'AH00957','loglevel':'warn','message':'down','module':'proxy','pid':'7',"
                                + "'proxy_errorcode':'111','proxy_errormessage':'Refused','tid':'8','timestamp':'Thu Mar 05 08:01:02.123456 2026'}");
    }

    @Test
    void grokTypesAndNestsFieldsAndTakesTheFirstExpressionThatFits(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("mine"), "\uFEFF# units\r\nUNIT (?:kg|g)\r\n");
        String grok = """
                grok:
                  pattern_paths: ['%s']
                  pattern_definitions: {MASS: '%%{NUMBER:mass.value:float}%%{UNIT:mass.unit}'}
                  expressions: ['^%%{NOTSPACE:n:int}$', '%%{MASS}( (?P<note>.*))?', '^%%{WORD:word}$']""".formatted(directory);
        assertThat(parse(grok, "12")).isEqualTo("{'n':12}");
        assertThat(parse(grok, "twelve")).isEqualTo("{'word':'twelve'}");
        assertThat(parse(grok, "1.5kg")).isEqualTo("{'mass':{'unit':'kg','value':1.5}}");
        assertThat(parse(grok, "2g wet")).isEqualTo("{'mass':{'unit':'g','value':2},'note':'wet'}");
        assertThat(parse(grok, "? ?")).isEqualTo("error: no pattern matches found");
    }

    @Test
    void grokCanKeepEmptyAndUnnamedCaptures() throws InterruptedException {
        assertThat(parse(
                        "grok: {expressions: ['%{WORD}=%{INT:n}?'], named_captures_only: false, remove_empty_values: false}",
                        "a="))
                .isEqualTo("{'WORD':'a','n':''}");
    }

    @Test
    void everyDefaultPatternCompiles() {
        GrokPatterns patterns = new GrokPatterns();
        patterns.addDefaults();
        assertThat(patterns.names())
                .hasSizeGreaterThan(60)
                .allSatisfy(name -> patterns.compile("%{" + name + "}", false));
    }

    @Test
    void grokRefusesPatternsThatAreMissingOrEndless() {
        assertThatThrownBy(() -> parse("grok: {expressions: ['%{WROD:a}']}", ""))
                .hasMessageContaining("no pattern is named WROD");
        assertThatThrownBy(() -> parse("grok: {expressions: ['%{A}'], pattern_definitions: {A: '%{A}%{A}'}}", ""))
                .hasMessageContaining("uses itself");
    }

    @Test
    void syslogOfRfc5424() throws InterruptedException {
        String yaml = "parse_log: {format: syslog_rfc5424}";
        assertThat(parse(
                        yaml,
                        "<165>1 2026-03-05T08:01:02.500+01:00 db1 pg 77 - [a@1 x=\"1\\]\\\"\" y=\"\"][b] it is full"))
                .isEqualTo(
                        "{'appname':'pg','facility':20,'hostname':'db1','message':'it is full','priority':165,'procid':'77','severity':5,"
                                + "'structureddata':{'a@1':{'x':'1]\\'','y':''},'b':{}},'timestamp':'2026-03-05T08:01:02.5+01:00','version':1}");
        assertThat(parse(yaml, "<0>1 - - - - - -")).isEqualTo("{'facility':0,'priority':0,'severity':0,'version':1}");
        for (String bad : List.of(
                "", "<192>1 - - - - - -", "<1>1 then - - - - -", "<1>1 - - - - - [a x=\"1", "<1>1 - - - - - x")) {
            assertThat(parse(yaml, bad)).startsWith("error: ");
        }
    }

    @Test
    void syslogOfRfc3164() throws InterruptedException {
        String yaml = "parse_log: {format: syslog_rfc3164, default_year: 2025, default_timezone: Europe/Paris}";
        assertThat(parse(yaml, "<28>Jul  4 09:08:07 gate sshd[12]: no: key"))
                .isEqualTo(
                        "{'appname':'sshd','facility':3,'hostname':'gate','message':'no: key','priority':28,'procid':'12','severity':4,'timestamp':'2025-07-04T09:08:07+02:00'}");
        assertThat(parse(yaml, "<8>2026-01-02T03:04:05Z gate just text"))
                .isEqualTo(
                        "{'facility':1,'hostname':'gate','message':'just text','priority':8,'severity':0,'timestamp':'2026-01-02T03:04:05Z'}");
        assertThat(parse(yaml, "<8>Feb 30 09:08:07 gate text")).startsWith("error: ");
    }
}
