package dev.weir.bloblang.extras;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Quoting;
import dev.weir.settings.Spelling;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import net.datafaker.providers.base.BaseFaker;

/** The kinds of {@code fake}, in the forms that Benthos gives them. Addresses are under reserved domains. */
final class FakeValues {
    /** Apart, since it reads its word lists when it is made. */
    private static final class Fakers {
        static final BaseFaker ENGLISH = new BaseFaker(Locale.US);
        static final BaseFaker CHINESE = new BaseFaker(Locale.CHINA);
        static final List<String> ZONES = List.copyOf(ZoneId.getAvailableZoneIds());
    }

    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final String DIGITS = "0123456789";

    static final Map<String, Supplier<Object>> KINDS = new LinkedHashMap<>();

    static {
        KINDS.put("", () -> drawn(LETTERS, 25));
        KINDS.put("latitude", () -> random().nextDouble(-90, 90));
        KINDS.put("longitude", () -> random().nextDouble(-180, 180));
        KINDS.put("unix_time", FakeValues::pastSecond);
        time("date", "uuuu-MM-dd");
        time("time_string", "HH:mm:ss");
        time("timestamp", "uuuu-MM-dd HH:mm:ss");
        time("year_string", "uuuu");
        time("month_name", "MMMM");
        time("day_of_week", "EEEE");
        time("day_of_month", "d");
        time("time_period", "a");
        oneOf("century", "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX XXI".split(" ", -1));
        KINDS.put("timezone", () -> Fakers.ZONES.get(random().nextInt(Fakers.ZONES.size())));
        KINDS.put("email", () -> drawn(LETTERS, 7) + "@" + domain());
        KINDS.put("domain_name", FakeValues::domain);
        KINDS.put("url", () -> "https://" + domain() + "/" + drawn(LETTERS, 7));
        KINDS.put("username", () -> drawn(LETTERS, 7));
        KINDS.put("password", () -> drawn(LETTERS, 50));
        KINDS.put("jwt", () -> String.join(".", drawn(LETTERS, 36), drawn(LETTERS, 60), drawn(LETTERS, 43)));
        KINDS.put("mac_address", () -> Fakers.ENGLISH.internet().macAddress());
        KINDS.put("ipv4", () -> Fakers.ENGLISH.internet().ipV4Address());
        KINDS.put("ipv6", () -> Fakers.ENGLISH.internet().ipV6Address());
        KINDS.put("word", () -> Fakers.ENGLISH.lorem().word());
        KINDS.put("sentence", () -> Fakers.ENGLISH.lorem().sentence());
        KINDS.put("paragraph", () -> Fakers.ENGLISH.lorem().paragraph());
        oneOf("cc_type", "VISA", "MasterCard", "American Express", "Discover", "JCB", "Diners Club");
        KINDS.put("cc_number", () -> "4" + drawn(DIGITS, 15));
        KINDS.put("currency", () -> Fakers.ENGLISH.money().currencyCode());
        KINDS.put(
                "amount_with_currency",
                () -> String.format(
                        Locale.ROOT,
                        "%s %f",
                        Fakers.ENGLISH.money().currencyCode(),
                        random().nextInt(10_000_000) / 100.0));
        oneOf("title_male", "Mr.", "Dr.", "Prof.", "Lord");
        oneOf("title_female", "Mrs.", "Ms.", "Miss", "Dr.", "Prof.", "Lady");
        KINDS.put("first_name", () -> Fakers.ENGLISH.name().firstName());
        KINDS.put("first_name_male", () -> Fakers.ENGLISH.name().maleFirstName());
        KINDS.put("first_name_female", () -> Fakers.ENGLISH.name().femaleFirstName());
        KINDS.put("last_name", () -> Fakers.ENGLISH.name().lastName());
        KINDS.put(
                "name",
                () -> Fakers.ENGLISH.name().prefix() + " "
                        + Fakers.ENGLISH.name().firstName() + " "
                        + Fakers.ENGLISH.name().lastName());
        oneOf("gender", "Male", "Female", "Prefer to skip");
        KINDS.put("chinese_first_name", () -> Fakers.CHINESE.name().firstName());
        KINDS.put("chinese_last_name", () -> Fakers.CHINESE.name().lastName());
        KINDS.put("chinese_name", () -> Fakers.CHINESE.name().fullName());
        KINDS.put("phone_number", () -> String.join("-", drawn(DIGITS, 3), drawn(DIGITS, 3), drawn(DIGITS, 4)));
        KINDS.put("toll_free_phone_number", () -> "(888) " + drawn(DIGITS, 3) + "-" + drawn(DIGITS, 6));
        KINDS.put("e164_phone_number", () -> "+1" + drawn(DIGITS, 10));
        KINDS.put("uuid_hyphenated", () -> UUID.randomUUID().toString());
        KINDS.put("uuid_digit", () -> UUID.randomUUID().toString().replace("-", ""));
    }

    private FakeValues() {}

    static Supplier<Object> of(String kind) {
        Supplier<Object> values = KINDS.get(kind.toLowerCase(Locale.ROOT));
        if (values == null) {
            throw new EvaluationFailure(
                    "there is no fake " + Quoting.excerpt(kind) + Spelling.suggestion(kind, KINDS.keySet()));
        }
        return values;
    }

    private static void time(String kind, String pattern) {
        DateTimeFormatter format =
                DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
        KINDS.put(kind, () -> format.format(Instant.ofEpochSecond(pastSecond())));
    }

    private static void oneOf(String kind, String... words) {
        KINDS.put(kind, () -> words[random().nextInt(words.length)]);
    }

    private static long pastSecond() {
        return random().nextLong(Instant.now().getEpochSecond());
    }

    private static String domain() {
        return drawn(LETTERS, 7).toLowerCase(Locale.ROOT) + ".example.com";
    }

    private static String drawn(String alphabet, int length) {
        char[] text = new char[length];
        for (int at = 0; at < length; at++) {
            text[at] = alphabet.charAt(random().nextInt(alphabet.length()));
        }
        return new String(text);
    }

    private static ThreadLocalRandom random() {
        return ThreadLocalRandom.current();
    }
}
