package dev.weir.nodesettings;

import dev.weir.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The level of each logger, from {@code log_level} and {@code log_levels}. Levels are in upper case, as Kafka has them. */
public final class LoggerLevels {
    public static final String ROOT = "root";

    private static final int MAX_LOGGERS = 100;
    private static final Pattern ENTRY =
            Pattern.compile("([\\w.$]{1,200})\\s*=\\s*((?i)trace|debug|info|warn|error|off)");

    private LoggerLevels() {}

    /** Of the root, and of each logger that does not follow its parent. */
    public static Map<String, String> of(Settings settings) {
        Map<String, String> levels = below(settings.get(NodeSettings.LOG_LEVEL).name());
        levels.putAll(given(settings));
        return levels;
    }

    /** With this level at the root, where no logger is given one of its own. */
    public static Map<String, String> below(String root) {
        Map<String, String> levels = new TreeMap<>(Map.of(ROOT, root));
        // Libraries are heard only when something is wrong.
        for (String library : List.of("org.apache", "io.netty", "org.eclipse.jetty")) {
            levels.put(library, Set.of("ERROR", "OFF").contains(root) ? root : "WARN");
        }
        // JRaft calls every unanswered request an error. Weir says itself what a lane waits for, and why one has
        // stopped.
        levels.put("com.alipay", Set.of("ALL", "TRACE", "DEBUG").contains(root) ? "INFO" : "OFF");
        // These repeat each failure that a pipeline reports, and MariaDB's driver does so with the values of a row.
        for (String library : List.of("org.mariadb", "org.mongodb")) {
            levels.put(library, "OFF");
        }
        return levels;
    }

    /** Those in {@code log_levels}. */
    public static Map<String, String> given(Settings settings) {
        Map<String, String> levels = new TreeMap<>();
        for (String text : settings.get(NodeSettings.LOG_LEVELS)) {
            Matcher entry = ENTRY.matcher(text);
            if (entry.matches()) {
                levels.put(entry.group(1), entry.group(2).toUpperCase(Locale.ROOT));
            }
        }
        return levels;
    }

    static void check(Settings settings) {
        List<String> entries = settings.get(NodeSettings.LOG_LEVELS);
        SecuritySettings.require(
                entries.size() <= MAX_LOGGERS,
                settings,
                NodeSettings.LOG_LEVELS,
                "may name " + MAX_LOGGERS + " loggers, not " + entries.size());
        for (String text : entries) {
            Matcher entry = ENTRY.matcher(text);
            SecuritySettings.require(
                    entry.matches(),
                    settings,
                    NodeSettings.LOG_LEVELS,
                    "has '" + text + "'; expected LOGGER=LEVEL with trace, debug, info, warn, error or off");
            SecuritySettings.require(
                    !entry.group(1).equalsIgnoreCase(ROOT),
                    settings,
                    NodeSettings.LOG_LEVELS,
                    "cannot name the root; set " + NodeSettings.LOG_LEVEL);
        }
    }
}
