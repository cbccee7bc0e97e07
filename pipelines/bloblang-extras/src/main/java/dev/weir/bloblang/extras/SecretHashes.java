package dev.weir.bloblang.extras;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.DataLengthException;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import org.bouncycastle.crypto.params.Argon2Parameters;

/** A hash may come from a message and names its own cost, so the cost has limits. */
final class SecretHashes {
    private static final int MOST_BCRYPT_COST = 18;
    private static final long MOST_ARGON2_KIB_PASSES = 16L << 20;
    private static final Pattern BCRYPT = Pattern.compile("\\$2[abxy]?\\$(\\d\\d)\\$[./\\w]{53}");
    private static final Pattern ARGON2 =
            Pattern.compile("\\$argon2(id?)\\$v=(16|19)\\$m=(\\d{1,9}),t=(\\d{1,9}),p=(\\d{1,3})\\$([^$]*)\\$([^$]+)");

    private SecretHashes() {}

    static boolean matchesBcrypt(byte[] secret, String hash) {
        Matcher parts = partsOf(BCRYPT, hash, "bcrypt");
        if (Integer.parseInt(parts.group(1)) > MOST_BCRYPT_COST) {
            throw new EvaluationFailure("the cost of the hash is above " + MOST_BCRYPT_COST);
        }
        try {
            return OpenBSDBCrypt.checkPassword(hash, secret);
        } catch (IllegalArgumentException | DataLengthException e) {
            throw malformed("bcrypt");
        }
    }

    static boolean matchesArgon2(byte[] secret, String hash) {
        Matcher parts = partsOf(ARGON2, hash, "Argon2");
        int kibibytes = Integer.parseInt(parts.group(3));
        int passes = Integer.parseInt(parts.group(4));
        int lanes = Integer.parseInt(parts.group(5));
        long used = Math.max(kibibytes, 8L * lanes);
        if (used * passes > MOST_ARGON2_KIB_PASSES) {
            throw new EvaluationFailure("the memory of the hash times its passes is above 16 GiB");
        }
        MemoryBudget.current().require(1024.0 * used);
        try {
            var generator = new Argon2BytesGenerator();
            generator.init(new Argon2Parameters.Builder(
                            parts.group(1).equals("i") ? Argon2Parameters.ARGON2_i : Argon2Parameters.ARGON2_id)
                    .withVersion(Integer.parseInt(parts.group(2)))
                    .withMemoryAsKB(kibibytes)
                    .withIterations(passes)
                    .withParallelism(lanes)
                    .withSalt(Base64.getDecoder().decode(parts.group(6)))
                    .build());
            byte[] expected = Base64.getDecoder().decode(parts.group(7));
            byte[] actual = new byte[expected.length];
            generator.generateBytes(secret, actual);
            // As in Benthos, an empty secret matches nothing.
            return secret.length > 0 && MessageDigest.isEqual(expected, actual);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw malformed("Argon2");
        }
    }

    private static Matcher partsOf(Pattern form, String hash, String kind) {
        Matcher parts = form.matcher(hash);
        if (!parts.matches()) {
            throw malformed(kind);
        }
        return parts;
    }

    private static EvaluationFailure malformed(String kind) {
        return new EvaluationFailure("the hash is not one of " + kind);
    }
}
