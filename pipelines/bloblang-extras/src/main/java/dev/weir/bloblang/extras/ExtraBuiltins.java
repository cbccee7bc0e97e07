package dev.weir.bloblang.extras;

import dev.weir.bloblang.call.BuiltinProvider;
import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.value.Values;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Declares the builtins of this module. Each library is in a class of its own, which loads when it is first called. */
public final class ExtraBuiltins implements BuiltinProvider {
    @Override
    public List<BuiltinSection> functions() {
        BuiltinSection s = new BuiltinSection("Fake data");
        s.add(
                        "fake",
                        "A random value of a kind, for tests: "
                                + FakeValues.KINDS.keySet().stream()
                                        .filter(kind -> !kind.isEmpty())
                                        .map(kind -> "`" + kind + "`")
                                        .collect(Collectors.joining(", "))
                                + ".",
                        Param.string("function").or(""))
                .example("fake('time_string').re_match('^[0-9:]{8}$')", "true")
                .compiled(call -> {
                    CallArguments constants = call.constantArgs();
                    Supplier<Object> fixed = constants == null ? null : FakeValues.of(constants.string(0));
                    return (frame, self) -> frame.budget()
                            .charged((fixed != null
                                            ? fixed
                                            : FakeValues.of(
                                                    call.args(frame, self).string(0)))
                                    .get());
                });
        return List.of(s);
    }

    @Override
    public List<BuiltinSection> methods() {
        BuiltinSection s = new BuiltinSection("Further formats and hashes");
        s.add(
                        "compare_argon2",
                        "Whether this is the secret of an `argon2i` or `argon2id` hash.",
                        Param.string("hashed_secret"))
                .example("'quake'.compare_argon2('$argon2id$v=19$m=32,t=1,p=1$c2FsdHNhbHQ$SWYEYmB3nLI')", "true")
                .method((value, args) -> SecretHashes.matchesArgon2(Values.bytes(value), args.string(0)));
        s.add("compare_bcrypt", "Whether this is the secret of a bcrypt hash.", Param.string("hashed_secret"))
                .example(
                        "'quake'.compare_bcrypt('$2b$04$uIb2WhN6hOOYqRYzM.vL8ezKhIsqh174rTXOZ6ZSiB22AykYO8J1a')",
                        "true")
                .method((value, args) -> SecretHashes.matchesBcrypt(Values.bytes(value), args.string(0)));
        s.add("format_msgpack", "The value in MessagePack, with its keys sorted.")
                .example("{'n': [1, true]}.format_msgpack().encode('hex')", "'81a16e9201c3'")
                .method((value, args) -> MessagePacks.write(value));
        s.add("parse_msgpack", "The value that MessagePack holds.")
                .example("'81a16e9201c3'.decode('hex').parse_msgpack()", "{'n':[1,true]}")
                .method((value, args) -> MessagePacks.read(Values.bytes(value)));
        s.add(
                        "json_path",
                        "What a JSONPath finds: an array if it may find several things, and else the one, or an error.",
                        Param.string("expression"))
                .example("[{'m': 2}, {'m': 5}].json_path('$[?(@.m > 3)].m')", "[5]")
                .prepared(args -> JsonPaths.compile(args.string(0)));
        s.add(
                        "json_schema",
                        "The value if it fits a JSON Schema, and else an error. A `$ref` is never fetched.",
                        Param.string("schema"))
                .example("3.json_schema({'minimum': 2}.string())", "3")
                .prepared(args -> JsonSchemaCheck.compile(args.string(0)));
        s.add(
                        "slug",
                        "Text as lower-case ASCII words with hyphens. `lang` gives the words for `&` and `@`, and German's umlauts.",
                        Param.string("lang").or("en"))
                .example("'Río & Öl'.slug('de')", "'rio-und-oel'")
                .method((value, args) -> Slugs.of(Values.string(value), args.string(0)));
        return List.of(s);
    }
}
