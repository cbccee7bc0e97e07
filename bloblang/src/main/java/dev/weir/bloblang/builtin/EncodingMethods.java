package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Args;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.Values;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

final class EncodingMethods {
    private record Codec(Function<byte[], String> encoder, Function<String, byte[]> decoder) {}

    private EncodingMethods() {}

    static Section section() {
        Section s = new Section("Encodings and hashes");
        s.add("encode", "As `base64`, `base64url`, `base64rawurl` or `hex`.", Param.string("scheme"))
                .prepared(args -> {
                    Codec codec = codec(args.string(0));
                    return value -> codec.encoder().apply(Values.bytes(value));
                });
        s.add("decode", "The bytes that `encode` was given.", Param.string("scheme"))
                .prepared(args -> {
                    Codec codec = codec(args.string(0));
                    return value -> decode(codec, Values.string(value));
                });
        s.add(
                        "hash",
                        "The `md5`, `sha1`, `sha256`, `sha512`, `hmac_sha1`, `hmac_sha256`, `hmac_sha512`.",
                        Param.string("algorithm"),
                        Param.string("key").optional(),
                        Param.string("polynomial").or("IEEE"))
                .prepared(args -> {
                    UnaryOperator<byte[]> hash = hash(args);
                    return value -> hash.apply(Values.bytes(value));
                });
        return s;
    }

    private static Codec codec(String scheme) {
        return switch (scheme) {
            case "base64" -> new Codec(Base64.getEncoder()::encodeToString, Base64.getDecoder()::decode);
            case "base64url" -> new Codec(Base64.getUrlEncoder()::encodeToString, Base64.getUrlDecoder()::decode);
            case "base64rawurl" ->
                new Codec(Base64.getUrlEncoder().withoutPadding()::encodeToString, Base64.getUrlDecoder()::decode);
            case "hex" -> new Codec(HexFormat.of()::formatHex, HexFormat.of()::parseHex);
            default -> throw new Failure("the scheme '" + scheme + "' is unsupported");
        };
    }

    private static byte[] decode(Codec codec, String text) {
        try {
            return codec.decoder().apply(text.replace("\r", "").replace("\n", ""));
        } catch (IllegalArgumentException e) {
            throw new Failure(String.valueOf(e.getMessage()));
        }
    }

    private static UnaryOperator<byte[]> hash(Args args) {
        String algorithm = args.string(0).replace('-', '_');
        return switch (algorithm) {
            case "md5", "sha1", "sha256", "sha512" -> bytes -> digest(algorithm.replace("sha", "SHA-"), bytes);
            case "hmac_sha1", "hmac_sha256", "hmac_sha512" -> {
                if (!args.has(1) || args.bytes(1).length == 0) {
                    throw new Failure(algorithm + " needs a key");
                }
                SecretKeySpec key = new SecretKeySpec(args.bytes(1), algorithm.replace("_", ""));
                yield bytes -> mac(key, bytes);
            }
            default -> throw new Failure("the algorithm '" + algorithm + "' is unsupported");
        };
    }

    private static byte[] digest(String algorithm, byte[] bytes) {
        try {
            return MessageDigest.getInstance(algorithm).digest(bytes);
        } catch (GeneralSecurityException e) {
            throw new Failure("this JVM cannot compute " + algorithm + ": " + e.getMessage());
        }
    }

    private static byte[] mac(SecretKeySpec key, byte[] bytes) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            return mac.doFinal(bytes);
        } catch (GeneralSecurityException e) {
            throw new Failure("this JVM cannot compute " + key.getAlgorithm() + ": " + e.getMessage());
        }
    }
}
