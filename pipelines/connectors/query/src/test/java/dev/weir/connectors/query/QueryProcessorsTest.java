package dev.weir.connectors.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.ConfigException;
import dev.weir.pipeline.api.Message;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryProcessorsTest {
    private final ComponentTester tester = new ComponentTester();

    @AfterEach
    void close() {
        tester.close();
    }

    /** A flagged message ends in "!". */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
        jq: {query: '{n: .price, id, sum: (.id + 1), half: (3 / 2)}'} # {"price":19.90,"id":9007199254740993} # {"half":1.5,"id":9007199254740993,"n":19.90,"sum":9007199254740994}
        jq: {query: '.[]'} # {"b":1,"a":"x"} # ["x",1]
        jq: {query: '.[]', output_raw: true} # ["x",{"a":1}] # x{"a":1}
        jq: {query: 'select(.a)'} # {} # ~~
        jq: {query: '[ascii_upcase, $metadata.k]', raw: true} # text # ["TEXT","v"]
        jq: {query: '.a.b'} # {"a":1} # {"a":1}!
            jq: {query: 'unique'} # [9007199254740992,9007199254740993] # [9007199254740992,9007199254740993]!
        jq: {query: '. + 1'} # 18446744073709551615 # 18446744073709551616
        jq: {query: '. / 2'} # 18446744073709551615 # 18446744073709551615!
        jq: {query: '[. * ., 0 - . * . * 2, ({a: .} | .a *= .a | .a)]'} # 4294967296 # [18446744073709551616,-36893488147419103232,18446744073709551616]
        jq: {query: 'def sq: . * .; [if . then "\\(sq)" else 0 end, (reduce (1, 2) as $x (.; . * 65536)), try {a: sq}.a]'} # 4294967296 # ["18446744073709551616",18446744073709551616,18446744073709551616]
        jq: {query: 'add'} # [9223372036854775807,1] # 9223372036854775808
        jq: {query: 'until(false; . * .)'} # 2 # 2!
        jq: {query: '[ascii_upcase, ascii_downcase]'} # "aBé😀" # ["ABé😀","abé😀"]
        jq: {query: '[todate, (todate | fromdate)]'} # 1700000000 # ["2023-11-14T22:13:20Z",1700000000]
            jq: {query: '[., tostring]'} # 18446744073709551615 # [18446744073709551615,"18446744073709551615"]
        jq: {query: 'env.PATH'} # {} # {}!
        jq: {query: 'range(1e18)'} # 1 # 1!
        jq: {query: 'def f: f; f'} # 1 # 1!
        jq: {query: '.'} # text # text!
        jmespath: {query: 'a[?n > `1`].n | {all: @, most: max(@), count: length(@)}'} # {"a":[{"n":1},{"n":2.50},{"n":3}]} # {"all":[2.50,3],"count":2,"most":3}
        jmespath: {query: '[?@ == `9007199254740993`]'} # [9007199254740992,9007199254740993] # [9007199254740993]
        jmespath: {query: '[to_string(@), missing, sum(a), keys(@)]'} # {"a":[1,2]} # ["{\\"a\\":[1,2]}",null,3,["a"]]
        jmespath: {query: '[sum(@), avg(@), abs(@[1]), ceil(@[1]), floor(@[0])]'} # [9007199254740993,9007199254740997] # [18014398509481990,9007199254740995,9007199254740997,9007199254740997,9007199254740993]
        jmespath: {query: '[sum(a), sum(b), avg(c), avg(d), to_number(e), to_number(f)]'} # {"a":[9223372036854775807,2],"b":[1,0.5],"c":[1,2],"d":[],"e":"9007199254740993"} # [9223372036854775809,1.5,1.5,null,9007199254740993,null]
        jmespath: {query: 'sort(@)'} # [18446744073709551615,18446744073709551614] # [18446744073709551614,18446744073709551615]
        jmespath: {query: 'abs(@)'} # "x" # "x"!
        """)
    void givesItsResult(String yaml, String input, String expected) throws InterruptedException {
        assertThat(tester.processor(yaml).process(List.of(Message.of(input).withMetadata("k", "v"))).stream()
                        .flatMap(List::stream)
                        .map(message -> message.text() + (message.error() == null ? "" : "!"))
                        .collect(Collectors.joining()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jq: {query: '.a |'}", "jmespath: {query: 'a['}", "jmespath: {query: 'nope(a)'}"})
    void lintFindsAQueryThatDoesNotParse(String yaml) {
        assertThatThrownBy(() -> tester.processor(yaml))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("query");
    }
}
