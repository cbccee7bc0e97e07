package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Library;
import java.util.List;
import java.util.Set;

/** Everything that a mapping can call. */
public final class StandardLibrary {
    private static final String UNSUPPORTED_FUNCTIONS = """
            cache_add cache_delete cache_get cache_set error_source_label error_source_name error_source_path
            error_source_type fake file file_rel file_rel_json flow_id ksuid nanoid snowflake_id tracing_id
            tracing_span ulid uuid_v7 var""";
    private static final String UNSUPPORTED_METHODS = """
            bloblang compare_argon2 compare_bcrypt compress cosine_similarity decompress decrypt_aes diff encrypt_aes
            escape_url_path format_msgpack format_xml format_yaml geoip_anonymous_ip geoip_asn geoip_city
            geoip_connection_type geoip_country geoip_domain geoip_enterprise geoip_isp infer_schema json_path
            json_schema parse_big_decimal parse_duration_iso8601 parse_jwt_es256 parse_jwt_es384 parse_jwt_es512
            parse_jwt_hs256 parse_jwt_hs384 parse_jwt_hs512 parse_jwt_rs256 parse_jwt_rs384 parse_jwt_rs512
            parse_logfmt parse_msgpack parse_parquet parse_xml parse_yaml patch sign_jwt_es256 sign_jwt_es384
            sign_jwt_es512 sign_jwt_hs256 sign_jwt_hs384 sign_jwt_hs512 sign_jwt_rs256 sign_jwt_rs384 sign_jwt_rs512
            slug strip_html ts_add_iso8601 ts_sub_iso8601 unescape_url_path unicode_segments uuid_v5 vector""";

    public static final Library FUNCTIONS = new Library(
            "function", names(UNSUPPORTED_FUNCTIONS), List.of(MessageFunctions.section(), GeneralFunctions.section()));

    public static final Library METHODS = new Library(
            "method",
            names(UNSUPPORTED_METHODS),
            List.of(
                    GeneralMethods.section(),
                    StringMethods.section(),
                    RegexMethods.section(),
                    ArrayMethods.section(),
                    IterationMethods.section(),
                    ObjectMethods.section(),
                    TimeMethods.section(),
                    EncodingMethods.section()));

    private StandardLibrary() {}

    private static Set<String> names(String spaced) {
        return Set.of(spaced.split("\\s+", -1));
    }
}
