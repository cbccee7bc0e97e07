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
            abs all any append assign bitwise_and bitwise_or bitwise_xor bloblang ceil collapse compare_argon2
            compare_bcrypt compress concat cos cosine_similarity decompress decrypt_aes diff encrypt_aes enumerated
            escape_html escape_url_path escape_url_query explode filepath_join filepath_split find find_all
            find_all_by find_by float32 float64 floor fold format_json format_msgpack format_xml format_yaml
            geoip_anonymous_ip geoip_asn geoip_city geoip_connection_type geoip_country geoip_domain geoip_enterprise
            geoip_isp infer_schema int16 int32 int64 int8 json_path json_schema key_values keys log log10 map_each_key
            max merge min parse_big_decimal parse_duration parse_duration_iso8601 parse_form_url_encoded
            parse_json parse_jwt_es256 parse_jwt_es384 parse_jwt_es512 parse_jwt_hs256 parse_jwt_hs384 parse_jwt_hs512
            parse_jwt_rs256 parse_jwt_rs384 parse_jwt_rs512 parse_logfmt parse_msgpack parse_parquet parse_url
            parse_xml parse_yaml patch pow quote re_find_all re_find_all_object re_find_all_submatch re_find_object
            repeat replace_all_many replace_many reverse round set sign_jwt_es256 sign_jwt_es384 sign_jwt_es512
            sign_jwt_hs256 sign_jwt_hs384 sign_jwt_hs512 sign_jwt_rs256 sign_jwt_rs384 sign_jwt_rs512 sin slice slug
            sort_by split split_by squash strip_html tan trim_prefix trim_suffix ts_add_iso8601 ts_parse ts_round
            ts_strftime ts_strptime ts_sub ts_sub_iso8601 ts_tz ts_unix ts_unix_micro ts_unix_milli ts_unix_nano
            uint16 uint32 uint64 uint8 unescape_html unescape_url_path unescape_url_query unicode_segments unquote
            uuid_v5 values vector with zip""";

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
                    FormatMethods.section(),
                    EncodingMethods.section()));

    private StandardLibrary() {}

    private static Set<String> names(String spaced) {
        return Set.of(spaced.split("\\s+", -1));
    }
}
