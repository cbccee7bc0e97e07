package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.bloblang.Json;
import dev.weir.pem.PemText;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The block {@code jwt}. Its claims never change, so one token serves for all requests. */
final class SignedJwt {
    private static final String ED_DSA = "EdDSA";

    private static final Field<Boolean> ENABLED =
            Field.withDefault("enabled", Type.bool(), "false", "Whether to use it.");
    private static final Field<Optional<String>> KEY_FILE =
            Field.optional("private_key_file", Type.string(), "The key, as PEM, in PKCS #8 or PKCS #1.");
    private static final Field<Optional<String>> METHOD =
            Field.optional("signing_method", Type.choice("RS256", "RS384", "RS512", ED_DSA), "It must suit the key.");
    private static final Field<Map<String, @Nullable Object>> CLAIMS =
            Field.withDefault("claims", Type.object(), "{}", "The token's claims.");
    private static final Field<Map<String, @Nullable Object>> HEADERS =
            Field.withDefault("headers", Type.object(), "{}", "More fields of the token's header, such as `kid`.");

    static final Field<Config> FIELD = Field.withDefault(
            "jwt",
            Type.block(ENABLED, KEY_FILE, METHOD, CLAIMS, HEADERS).convert(block -> {
                if (block.get(ENABLED) && !(block.isSet(KEY_FILE) && block.isSet(METHOD))) {
                    throw new IllegalArgumentException("it needs private_key_file and signing_method");
                }
                return block;
            }),
            "{}",
            "Send a signed JSON Web Token as a bearer token.");

    private SignedJwt() {}

    /** Empty unless the component's config enables it. */
    static Optional<String> tokenFor(Config component) throws IOException {
        Config block = component.get(FIELD);
        if (!block.get(ENABLED)) {
            return Optional.empty();
        }
        String method = block.get(METHOD).orElseThrow();
        Map<String, @Nullable Object> header = new HashMap<>(Map.of("typ", "JWT"));
        header.putAll(block.get(HEADERS));
        header.put("alg", method);
        String content = encoded(Json.write(header)) + "." + encoded(Json.write(block.get(CLAIMS)));
        PemText key = PemText.read(Path.of(block.get(KEY_FILE).orElseThrow()));
        boolean isRsa = !method.equals(ED_DSA);
        try {
            Signature signature = Signature.getInstance(isRsa ? method.replace("RS", "SHA") + "withRSA" : ED_DSA);
            signature.initSign(key.privateKey(isRsa ? "RSA" : ED_DSA));
            signature.update(content.getBytes(US_ASCII));
            return Optional.of(content + "." + encoded(signature.sign()));
        } catch (GeneralSecurityException e) {
            throw new IOException(key + " cannot sign by " + method, e);
        }
    }

    private static String encoded(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
