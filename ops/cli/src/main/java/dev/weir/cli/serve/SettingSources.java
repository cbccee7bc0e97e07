package dev.weir.cli.serve;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Merges the file, the environment and the flags, in rising precedence. */
public final class SettingSources {
    private static final String PREFIX = "WEIR_";
    private static final Set<String> NOT_SETTINGS = Set.of(
            "WEIR_JAVA_OPTS",
            "WEIR_CLASSPATH",
            "WEIR_BROKERS",
            "WEIR_REGISTRY",
            "WEIR_USER",
            "WEIR_PASSWORD",
            "WEIR_TOKEN");
    /** Kubernetes sets these in every pod beside a service whose name starts with "weir". */
    private static final String SERVICE_LINK = "WEIR_(\\w+_)?(SERVICE_HOST|SERVICE_PORT\\w*|PORT|PORT_\\d+_\\w+)";

    private SettingSources() {}

    public static Settings read(
            @Nullable Path file, Map<String, String> environment, List<String> flags, SettingAssignment... options) {
        List<SettingAssignment> assignments = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        if (file != null) {
            assignments.addAll(SettingsFile.read(file, problems));
        }
        assignments.addAll(fromEnvironment(environment));
        assignments.addAll(fromFlags(flags, problems));
        assignments.addAll(List.of(options));
        try {
            Settings settings = NodeSettings.parse(assignments);
            if (problems.isEmpty()) {
                return settings;
            }
        } catch (SettingsException e) {
            e.problems().forEach(problem -> problems.add(problem.message()));
        }
        throw CommandFailure.usage(problems);
    }

    private static List<SettingAssignment> fromEnvironment(Map<String, String> environment) {
        List<SettingAssignment> assignments = new ArrayList<>();
        new TreeMap<>(environment).forEach((name, value) -> {
            if (name.startsWith(PREFIX) && !NOT_SETTINGS.contains(name) && !name.matches(SERVICE_LINK)) {
                String key = name.substring(PREFIX.length()).toLowerCase(Locale.ROOT);
                assignments.add(new SettingAssignment(key, value, new SettingSource("environment variable " + name)));
            }
        });
        return assignments;
    }

    private static List<SettingAssignment> fromFlags(List<String> flags, List<String> problems) {
        List<SettingAssignment> assignments = new ArrayList<>();
        for (String flag : flags) {
            int equals = flag.indexOf('=');
            if (equals < 0) {
                problems.add("--set cannot be '" + flag + "'; expected KEY=VALUE");
            } else {
                assignments.add(new SettingAssignment(
                        flag.substring(0, equals).strip(), flag.substring(equals + 1), new SettingSource("--set")));
            }
        }
        return assignments;
    }
}
