package dev.weir.bloblang.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.compression.Codecs;
import dev.weir.bloblang.format.Ascii85;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import net.jpountz.xxhash.XXHashFactory;

final class EncodingMethods {
    private record Codec(Function<byte[], String> encoder, Function<String, byte[]> decoder) {}

    private EncodingMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Encodings and hashes");
        s.add("encode", "As `base64`, `base64url`, `base64rawurl`, `hex`, `ascii85` or `z85`.", Param.string("scheme"))
                .example("'quake'.encode('base64')", "'cXVha2U='")
                .prepared(args -> {
                    Codec codec = codec(args.string(0));
                    return value -> {
                        MemoryBudget.current().expect(2 * Weights.shallow(value));
                        return codec.encoder().apply(Values.bytes(value));
                    };
                });
        s.add("decode", "The bytes that `encode` was given.", Param.string("scheme"))
                .example("'616b'.decode('hex').string()", "'ak'")
                .prepared(args -> {
                    Codec codec = codec(args.string(0));
                    return value -> decode(codec, Values.string(value));
                });
        s.add(
                        "hash",
                        "The `md5`, `sha1`, `sha256`, `sha512`, `sha3_256`, `sha3_512`, `hmac_sha1`, `hmac_sha256`, `hmac_sha512`, `crc32`, `fnv32` or `xxhash64`, as bytes.",
                        Param.string("algorithm"),
                        Param.string("key").optional(),
                        Param.string("polynomial").or("IEEE"))
                .example("'123456789'.hash('crc32').encode('hex')", "'cbf43926'")
                .prepared(args -> {
                    UnaryOperator<byte[]> hash = hash(args);
                    return value -> hash.apply(Values.bytes(value));
                });
        Param algorithm = Param.string("algorithm");
        s.add(
                        "compress",
                        "As `gzip`, `pgzip`, `zlib`, `flate`, `snappy`, `lz4`, `zstd` or `bzip2`.",
                        algorithm,
                        Param.integer("level").or(-1L))
                .example("'a'.repeat(1000).compress('gzip').length() < 50", "true")
                .prepared(args -> {
                    Codecs.Algorithm named = algorithm(args.string(0));
                    return value -> compress(named, args.integer(1), Values.bytes(value));
                });
        s.add("decompress", "The bytes that `compress` was given.", algorithm)
                .example("'eJxLzAYAAS8AzQ=='.decode('base64').decompress('zlib').string()", "'ak'")
                .prepared(args -> {
                    Codecs.Algorithm named = algorithm(args.string(0));
                    return value -> decompress(named, Values.bytes(value));
                });
        s.add(
                        "uuid_v5",
                        "The UUID of a name in a namespace: `dns`, `url`, `oid`, `x500` or a UUID. Null stays null.",
                        Param.string("ns").or(""))
                .example("'www.example.com'.uuid_v5('dns')", "'2ed6657d-e927-568b-95e1-2665a8aea6a2'")
                .prepared(args -> {
                    UUID namespace = NameUuids.namespace(args.string(0));
                    return value -> value == null ? null : NameUuids.of(namespace, Values.bytes(value));
                });
        return s;
    }

    private static Codecs.Algorithm algorithm(String name) {
        return Stream.of(Codecs.Algorithm.values())
                .filter(algorithm -> algorithm.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new EvaluationFailure("the algorithm '" + name + "' is unsupported"));
    }

    private static byte[] compress(Codecs.Algorithm algorithm, long level, byte[] bytes) {
        int highest = algorithm == Codecs.Algorithm.ZSTD ? 22 : 9;
        if (level < -2 || level > highest) {
            throw new EvaluationFailure("the level must be from -2 to " + highest);
        }
        try {
            return Codecs.compress(algorithm, level == -2 ? 1 : (int) level, bytes);
        } catch (IOException e) {
            throw new EvaluationFailure("failed to compress: " + e.getMessage());
        }
    }

    private static byte[] decompress(Codecs.Algorithm algorithm, byte[] bytes) {
        try {
            return Codecs.decompress(algorithm, bytes, MappingLimits.MAX_TEXT_LENGTH);
        } catch (IOException e) {
            throw new EvaluationFailure(String.valueOf(e.getMessage()));
        }
    }

    private static Codec codec(String scheme) {
        return switch (scheme) {
            case "base64" -> new Codec(Base64.getEncoder()::encodeToString, Base64.getDecoder()::decode);
            case "base64url" -> new Codec(Base64.getUrlEncoder()::encodeToString, Base64.getUrlDecoder()::decode);
            case "base64rawurl" ->
                new Codec(Base64.getUrlEncoder().withoutPadding()::encodeToString, Base64.getUrlDecoder()::decode);
            case "hex" -> new Codec(HexFormat.of()::formatHex, HexFormat.of()::parseHex);
            case "z85" -> new Codec(Ascii85::encodeZ85, Ascii85::decodeZ85);
            case "ascii85" -> new Codec(Ascii85::encode, Ascii85::decode);
            default -> throw new EvaluationFailure("the scheme '" + scheme + "' is unsupported");
        };
    }

    private static byte[] decode(Codec codec, String text) {
        try {
            return codec.decoder().apply(text.replace("\r", "").replace("\n", ""));
        } catch (IllegalArgumentException e) {
            throw new EvaluationFailure(String.valueOf(e.getMessage()));
        }
    }

    private static UnaryOperator<byte[]> hash(CallArguments args) {
        String algorithm = args.string(0).replace('-', '_');
        return switch (algorithm) {
            case "md5", "sha1", "sha256", "sha512" -> bytes -> digest(algorithm.replace("sha", "SHA-"), bytes);
            case "hmac_sha1", "hmac_sha256", "hmac_sha512" -> {
                if (!args.has(1) || args.bytes(1).length == 0) {
                    throw new EvaluationFailure(algorithm + " needs a key");
                }
                SecretKeySpec key = new SecretKeySpec(args.bytes(1), algorithm.replace("_", ""));
                yield bytes -> mac(key, bytes);
            }
            case "sha3_256", "sha3_512" -> bytes -> digest(algorithm.replace('_', '-'), bytes);
            case "crc32" -> crc32(args.string(2));
            // Benthos gives these two in decimal digits.
            case "fnv32" -> bytes -> Integer.toUnsignedString(fnv32(bytes)).getBytes(UTF_8);
            case "xxhash64" ->
                bytes -> Long.toUnsignedString(
                                XXHashFactory.safeInstance().hash64().hash(bytes, 0, bytes.length, 0))
                        .getBytes(UTF_8);
            default -> throw new EvaluationFailure("the algorithm '" + algorithm + "' is unsupported");
        };
    }

    private static UnaryOperator<byte[]> crc32(String polynomial) {
        int reversed = switch (polynomial) {
            case "IEEE" -> 0xedb88320;
            case "Castagnoli" -> 0x82f63b78;
            case "Koopman" -> 0xeb31d82e;
            default -> throw new EvaluationFailure("the polynomial must be IEEE, Castagnoli or Koopman");
        };
        return bytes -> {
            int crc = -1;
            for (byte next : bytes) {
                crc ^= Byte.toUnsignedInt(next);
                for (int bit = 0; bit < Byte.SIZE; bit++) {
                    crc = (crc >>> 1) ^ (reversed & -(crc & 1));
                }
            }
            return ByteBuffer.allocate(Integer.BYTES).putInt(~crc).array();
        };
    }

    private static int fnv32(byte[] bytes) {
        int hash = 0x811c9dc5;
        for (byte next : bytes) {
            hash = (hash * 0x01000193) ^ Byte.toUnsignedInt(next);
        }
        return hash;
    }

    private static byte[] digest(String algorithm, byte[] bytes) {
        try {
            return MessageDigest.getInstance(algorithm).digest(bytes);
        } catch (GeneralSecurityException e) {
            throw new EvaluationFailure("this JVM cannot compute " + algorithm + ": " + e.getMessage());
        }
    }

    static byte[] mac(SecretKeySpec key, byte[] bytes) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            return mac.doFinal(bytes);
        } catch (GeneralSecurityException e) {
            throw new EvaluationFailure("this JVM cannot compute " + key.getAlgorithm() + ": " + e.getMessage());
        }
    }
}
