package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Values;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.ProviderException;
import java.util.List;
import java.util.Locale;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

final class CryptoMethods {
    private CryptoMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Encryption and tokens");
        Param[] aes = {Param.string("scheme"), Param.string("key"), Param.string("iv")};
        s.add("encrypt_aes", "Encrypted in `ctr`, `gcm`, `ofb` or `cbc` mode, without padding.", aes)
                .example("bytes(4).encrypt_aes('ctr', bytes(16), bytes(16)).encode('hex')", "'66e94bd4'")
                .method((value, args) -> aes(Cipher.ENCRYPT_MODE, Values.bytes(value), args));
        s.add("decrypt_aes", "The bytes that `encrypt_aes` was given.", aes)
                .example(
                        "'66e94bd4'.decode('hex').decrypt_aes('ctr', bytes(16), bytes(16)).encode('hex')", "'00000000'")
                .method((value, args) -> aes(Cipher.DECRYPT_MODE, Values.bytes(value), args));
        for (String bits : List.of("256", "384", "512")) {
            for (String family : List.of("hs", "rs", "es")) {
                String algorithm = (family + bits).toUpperCase(Locale.ROOT);
                String key = family.equals("hs") ? "a secret" : "a public key or certificate in PEM";
                s.add(
                                "parse_jwt_" + family + bits,
                                "The claims of a token, checked against " + key + ".",
                                Param.string("signing_secret"))
                        .example("@#_token.parse_jwt_#(@#_key)".replace("#", family + bits), "{'sub':'ak1'}")
                        .method((value, args) -> JsonWebTokens.parse(algorithm, args.bytes(0), Values.string(value)));
            }
            s.add("sign_jwt_hs" + bits, "Claims as a signed token.", Param.string("signing_secret"))
                    .example("{'sub': 'ak1'}.sign_jwt_#(@#_key) == @#_token".replace("#", "hs" + bits), "true")
                    .method((value, args) -> JsonWebTokens.sign(
                            "HS" + bits, JsonWebTokens.secretKey(args.bytes(0)), Values.object(value)));
            for (String family : List.of("rs", "es")) {
                s.add(
                                "sign_jwt_" + family + bits,
                                "Claims as a token, signed with a private key in PEM.",
                                Param.string("signing_secret"))
                        .example(
                                "{'sub': 'ak1'}.sign_jwt_#(@#_private).parse_jwt_#(@#_public)"
                                        .replace("#", family + bits),
                                "{'sub':'ak1'}")
                        .prepared(args -> {
                            String algorithm = (family + bits).toUpperCase(Locale.ROOT);
                            Key key = PemKeys.privateKey(algorithm, args.string(0));
                            return value -> JsonWebTokens.sign(algorithm, key, Values.object(value));
                        });
            }
        }
        return s;
    }

    private static byte[] aes(int direction, byte[] bytes, CallArguments args) {
        String mode = args.string(0);
        if (!List.of("ctr", "gcm", "ofb", "cbc").contains(mode)) {
            throw new EvaluationFailure("the scheme must be ctr, gcm, ofb or cbc");
        }
        try {
            Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
            cipher.init(
                    direction,
                    new SecretKeySpec(args.bytes(1), "AES"),
                    mode.equals("gcm") ? new GCMParameterSpec(128, args.bytes(2)) : new IvParameterSpec(args.bytes(2)));
            return cipher.doFinal(bytes);
        } catch (GeneralSecurityException | IllegalArgumentException | ProviderException e) {
            throw new EvaluationFailure(String.valueOf(e.getMessage()));
        }
    }
}
