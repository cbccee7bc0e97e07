package dev.weir.registry.compatibility;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.parser.SchemaParser;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each case is an earlier schema, the next one, and what BACKWARD says of it. */
class CompatibilityRulesTest {
    private static void check(SchemaFormat format, String earlier, String next, String fault) {
        List<String> violations = CompatibilityLevel.BACKWARD.violations(
                SchemaParser.parse(format, next.replace('\'', '"')),
                SchemaParser.parse(format, earlier.replace('\'', '"')),
                1);
        if (fault == null) {
            assertThat(violations).isEmpty();
        } else {
            assertThat(violations).anySatisfy(violation -> assertThat(violation).contains(fault));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'int'                                           | ['null','long']                             |
            ['null','int']                                  | 'int'                                       | the field 'a' has another type
            {'type':'enum','name':'E','symbols':['X','Y']}  | {'type':'enum','name':'E','symbols':['X']}  | the field 'a' lacks the symbols [Y]
            {'type':'array','items':{'type':'record','name':'I','fields':[]}} | {'type':'array','items':{'type':'record','name':'I','fields':[{'name':'b','type':'int'}]}} | the field 'a.b' is not in those records
            """)
    void avro(String earlier, String next, String fault) {
        String around = "{'type':'record','name':'R','fields':[{'name':'a','type':%s}]}";
        check(SchemaFormat.AVRO, around.formatted(earlier), around.formatted(next), fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int32 a = 1;                          | uint64 renamed = 1; string b = 2;        |
            string a = 1; int32 b = 2;            | repeated bytes a = 1;                    |
            int32 a = 1;                          | optional int32 a = 1;                    |
            int32 a = 1;                          | oneof o { int32 a = 1; string b = 2; }   |
            M a = 1;                              | M a = 1; message N {}                    |
            int32 a = 1;                          | sint32 a = 1;                            | 'M.a' is sint32 and not int32
            repeated int32 a = 1;                 | int32 a = 1;                             | 'M.a' is a number, and is repeated
            map<string, int32> a = 1;             | map<string, float> a = 1;                | is float and not int32
            message N {}                          | ``                                       | 'M.N' is missing
            message N {} N a = 1;                 | message N {} M a = 1;                    | is the message M and not the message M.N
            oneof o { int32 a = 1; int32 b = 2; } | oneof o { int32 a = 1; }                 | 'M.b' is missing from its oneof
            oneof o { int32 a = 1; int32 b = 2; } | oneof renamed { int32 a = 1; }           | 'M.b' is missing from its oneof
            int32 a = 1; int32 b = 2;             | oneof o { int32 a = 1; int32 b = 2; }    | the oneof 'M.o'
            """)
    void protobuf(String earlier, String next, String fault) {
        String around = "syntax = 'proto3'; message M { %s }";
        check(SchemaFormat.PROTOBUF, around.formatted(earlier), around.formatted(next), fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'integer','maximum':5}                  | {'type':['null','number'],'exclusiveMaximum':6}                   |
            {'type':['null','string']}                      | {'oneOf':[{'type':'null'},{'type':'string'},{'type':'array'}]}    |
            {'enum':['a']}                                  | {'type':'string','enum':['a','b']}                                |
            {'additionalProperties':false}                  | {'properties':{'a':{'type':'string'}},'additionalProperties':false} |
            {'properties':{'a':{'type':'string'}}}          | {}                                                                |
            {'items':{'$ref':'#'},'maxItems':2}             | {'items':{'$ref':'#'},'maxItems':3}                               |
            {'type':'number'}                               | {'type':'integer'}                                                | the type number is not allowed
            {'maximum':5}                                   | {'exclusiveMaximum':5}                                            | 'exclusiveMaximum' is new or stricter
            {'multipleOf':0.1}                              | {'multipleOf':0.2}                                                | 'multipleOf'
            {'enum':['a','b']}                              | {'const':'a'}                                                     | fewer values
            {}                                              | {'properties':{'a':{'type':'string'}}}                            | the property 'a' is new
            {'properties':{'a':true}}                       | {'required':['a']}                                                | the property 'a' is required
            {'properties':{'a':true},'additionalProperties':false} | {'additionalProperties':false}                             | at #/properties/a, nothing is allowed
            {'anyOf':[{'type':'null'},{'type':'string'}]}   | {'type':'string'}                                                 | the type null is not allowed
            {'items':{'$ref':'#/$defs/a'},'$defs':{'a':{'maxLength':3}}} | {'items':{'$ref':'#/$defs/a'},'$defs':{'a':{'maxLength':2}}} | at #/items, 'maxLength'
            {'not':{'enum':[1]}}                            | {'not':{'enum':[1,2]}}                                            | 'not' excludes more
            """)
    void json(String earlier, String next, String fault) {
        check(SchemaFormat.JSON, earlier, next, fault);
    }

    @Test
    @Timeout(20)
    void aJsonSchemaThatDoublesFortyTimesIsComparedOnce() {
        String schema = IntStream.range(0, 40)
                .mapToObj(i -> "'d%d':{'properties':{'a':{'$ref':'#/$defs/d%d'},'b':{'$ref':'#/$defs/d%2$d'}}}"
                        .formatted(i, i + 1))
                .collect(joining(",", "{'$ref':'#/$defs/d0','$defs':{", ",'d40':{'maxLength':%d}}}"));
        check(SchemaFormat.JSON, schema.formatted(1), schema.formatted(2), null);
        check(SchemaFormat.JSON, schema.formatted(2), schema.formatted(1), "maxLength");
    }
}
