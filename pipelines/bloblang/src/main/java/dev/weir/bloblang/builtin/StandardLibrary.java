package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinCatalog;
import dev.weir.bloblang.call.BuiltinProvider;
import java.util.List;
import java.util.Set;

/** Everything that a mapping can call. */
public final class StandardLibrary {
    private static final String UNSUPPORTED_FUNCTIONS = "cache_add cache_delete cache_get cache_set flow_id var";
    private static final String UNSUPPORTED_METHODS = """
        geoip_anonymous_ip geoip_asn geoip_city geoip_connection_type geoip_country geoip_domain geoip_enterprise geoip_isp
        infer_schema parse_parquet vector""";

    private static final String EXTRA_FUNCTIONS = "fake";
    private static final String EXTRA_METHODS =
            "compare_argon2 compare_bcrypt format_msgpack json_path json_schema parse_msgpack slug";

    /** What a mapping from a stranger must not call: it reads the process, or runs library code that no limit on time reaches. */
    public static final Set<String> BEYOND_THE_MESSAGE =
            names("bloblang count env file file_rel file_rel_json hostname snowflake_id strip_html " + EXTRA_FUNCTIONS
                    + " " + EXTRA_METHODS);

    public static final BuiltinCatalog FUNCTIONS = new BuiltinCatalog(
            "function",
            names(UNSUPPORTED_FUNCTIONS),
            List.of(MessageFunctions.section(), GeneralFunctions.section(), FileFunctions.section()),
            new BuiltinCatalog.Extras(names(EXTRA_FUNCTIONS), BuiltinProvider::functions));

    public static final BuiltinCatalog METHODS = new BuiltinCatalog(
            "method",
            names(UNSUPPORTED_METHODS),
            List.of(
                    GeneralMethods.section(),
                    StringMethods.section(),
                    RegexMethods.section(),
                    NumberMethods.section(),
                    ArrayMethods.section(),
                    IterationMethods.section(),
                    ObjectMethods.section(),
                    TimeMethods.section(),
                    FormatMethods.section(),
                    EncodingMethods.section(),
                    CryptoMethods.section()),
            new BuiltinCatalog.Extras(names(EXTRA_METHODS), BuiltinProvider::methods));

    private StandardLibrary() {}

    private static Set<String> names(String spaced) {
        return Set.of(spaced.split("\\s+", -1));
    }
}
