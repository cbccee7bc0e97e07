package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.CallSite;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Exprs;
import dev.weir.bloblang.runtime.MappingBody;
import dev.weir.bloblang.time.Timestamps;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Slices;
import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class GeneralMethods {
    private GeneralMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("General");
        s.add("apply", "Runs a named map on the value.", Param.string("mapping"))
                .example("map twice { root = this * 2 }\nroot = 4.apply('twice')", "8")
                .compiled(GeneralMethods::apply);
        s.add(
                        "catch",
                        "The fallback if the query fails. In it, `this` or a lambda's parameter is the error's text.",
                        Param.query("fallback"))
                .example("this.id.number().catch(0)", "0")
                .compiled(GeneralMethods::recover);
        s.add("or", "The fallback if the query fails or gives null.", Param.query("fallback"))
                .example("this.depth.or('unknown')", "'unknown'")
                .compiled(call -> Exprs.coalesce(call.target(), call.argument(0)));
        s.add(
                        "from",
                        "Runs the query with the message functions reading another message of the batch.",
                        Param.integer("index"))
                .example("json('mag').from(1)", "4")
                .compiled(call -> (frame, self) ->
                        frame.evalFrom(batchIndex(frame, call.args(frame, self).integer(0)), call.target(), self));
        s.add("from_all", "As `from` for each message of the batch, giving an array.")
                .example("json('mag').from_all()", "[2.50,4]")
                .compiled(GeneralMethods::fromAll);
        s.add("map", "Runs a query on the value, as `.(query)` does.", Param.query("query"))
                .example("this.id.map(id -> id + '/' + id)", "'ak1/ak1'")
                .compiled(call -> Exprs.within(call.target(), call.argument(0)));
        s.add("not", "The opposite of a boolean.")
                .example("(this.mag > 5).not()", "true")
                .compiled(call -> Exprs.not(call.target()));
        s.add("type", "The name of the value's type.")
                .example("[this.id.type(), this.mag.type()]", "['string','number']")
                .method((value, args) -> Values.typeOf(value));
        s.add("string", "The value as text; arrays and objects as JSON.")
                .example("this.mag.string()", "'2.50'")
                .method((value, args) -> Values.coerceToText(value));
        s.add("bytes", "As `string`, but as bytes.")
                .example("'é'.bytes().index(0)", "195")
                .method((value, args) -> Values.coerceToBytes(value));
        s.add(
                        "number",
                        "A number, or text parsed as one. It is a float unless it is an integer.",
                        Param.number("default").optional())
                .example("['1.50'.number(), 'n/a'.number(0)]", "[1.5,0]")
                .compiled(Coercions.withDefault(Coercions::toNumber));
        s.add(
                        "bool",
                        "A boolean, text parsed as one, or whether a number is not zero.",
                        Param.bool("default").optional())
                .example("['TRUE'.bool(), 0.bool(), 'maybe'.bool(false)]", "[true,false,false]")
                .compiled(Coercions.withDefault(Coercions::toBool));
        s.add("array", "An array as it is; anything else in an array of one.")
                .example("[1.array(), [1].array()]", "[[1],[1]]")
                .method((value, args) -> value instanceof List ? value : Collections.singletonList(value));
        s.add("length", "The bytes in a string, or the entries in an array or object.")
                .example("['né'.length(), [1, 2].length()]", "[3,2]")
                .method((value, args) -> length(value));
        s.add("contains", "Whether a string has this part, or an array or object this value.", Param.any("value"))
                .example("['quake'.contains('ua'), [1, 2].contains(3)]", "[true,false]")
                .method((value, args) -> contains(value, args.get(0)));
        s.add("not_null", "Fails if the value is null.")
                .example("this.depth.not_null()", "!value is null")
                .method((value, args) -> {
                    if (value == null) {
                        throw new EvaluationFailure("value is null");
                    }
                    return value;
                });
        s.add("not_empty", "Fails if a string, array or object is empty.")
                .example("[].not_empty()", "!array value is empty")
                .method((value, args) -> {
                    if (length(value) == 0) {
                        throw new EvaluationFailure(Values.typeOf(value) + " value is empty");
                    }
                    return value;
                });
        s.add(
                        "timestamp",
                        "A timestamp from a number of seconds or an RFC 3339 string.",
                        Param.any("default").optional())
                .example("[60.timestamp(), 'soon'.timestamp(0)]", "['1970-01-01T00:01:00Z','1970-01-01T00:00:00Z']")
                .compiled(GeneralMethods::timestamp);
        s.add(
                        "bloblang",
                        "Runs a mapping that is given as text on the value. It sees neither the message, nor files, nor the environment.",
                        Param.string("mapping"))
                .example("{'n': 2}.bloblang('root = this.n * 2')", "4")
                .compiled(DynamicMapping::new);
        return s;
    }

    private static Expr timestamp(CallSite call) {
        Expr orDefault = Coercions.withDefault(Timestamps::of).apply(call);
        return (frame, self) -> Timestamps.of(orDefault.eval(frame, self));
    }

    private static Expr apply(CallSite call) {
        CallArguments constants = call.constantArgs();
        if (constants != null) {
            call.surroundings().require(constants.string(0));
        }
        return (frame, self) -> {
            MappingBody map = call.surroundings().find(call.args(frame, self).string(0));
            Object subject = call.target().eval(frame, self);
            long mark = frame.budget().used();
            Object result = map.apply(frame, subject);
            frame.budget().chargeAtLeast(mark, result);
            frame.budget().keepOnly(mark, result);
            return result;
        };
    }

    private static Expr recover(CallSite call) {
        Expr fallback = call.argument(0);
        return (frame, self) -> {
            try {
                return call.target().eval(frame, self);
            } catch (EvaluationFailure failure) {
                failure.rethrowIfFatal();
                return fallback.evalOn(frame, self, failure.reason());
            }
        };
    }

    private static int batchIndex(EvaluationFrame frame, long index) {
        int size = frame.batch().size();
        return (int) Math.max(-1, Math.min(size, index < 0 ? index + size : index));
    }

    private static Expr fromAll(CallSite call) {
        return (frame, self) -> {
            List<@Nullable Object> results = new ArrayList<>();
            for (int i = 0; i < frame.batch().size(); i++) {
                Object result = frame.evalFrom(i, call.target(), self);
                if (!(result instanceof SpecialValue)) {
                    results.add(result);
                }
            }
            return frame.budget().charged(results);
        };
    }

    private static long length(@Nullable Object value) {
        return value instanceof Map<?, ?> object ? object.size() : Slices.length(value);
    }

    private static boolean contains(@Nullable Object value, @Nullable Object part) {
        if (Values.isText(value)) {
            return StringMethods.indexOf(StringMethods.octets(value), StringMethods.octets(Values.coerceToBytes(part)))
                    >= 0;
        }
        Collection<?> elements = value instanceof Map<?, ?> object ? object.values() : Values.array(value);
        return elements.stream().anyMatch(element -> Comparison.equal(part, element));
    }
}
