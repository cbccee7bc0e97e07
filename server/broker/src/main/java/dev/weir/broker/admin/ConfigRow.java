package dev.weir.broker.admin;

import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;
import org.jspecify.annotations.Nullable;

/**
 * One setting as Kafka's admin API shows it.
 *
 * @param layers every place that gives it a value, strongest first; Kafka calls them synonyms
 */
record ConfigRow(String name, ConfigType type, String doc, List<Layer> layers) {
    record Layer(String name, @Nullable String value, ConfigSource source) {}

    /** The setting under the given name, with its default and with the value that it was given, if any. */
    static ConfigRow of(String name, Setting<?> setting, Settings settings) {
        if (setting.isSecret()) {
            return constant(name, ConfigType.PASSWORD, setting.doc(), null);
        }
        ConfigType type = ConfigType.valueOf(setting.type().name().toUpperCase(Locale.ROOT));
        ConfigRow row = constant(name, type, setting.doc(), textOrNull(setting.defaultText(), type));
        return settings.isSet(setting)
                ? row.overriddenBy(
                        new Layer(name, textOrNull(settings.text(setting), type), ConfigSource.STATIC_BROKER_CONFIG))
                : row;
    }

    static ConfigRow constant(String name, ConfigType type, String doc, @Nullable String value) {
        return new ConfigRow(name, type, doc, List.of(new Layer(name, value, ConfigSource.DEFAULT_CONFIG)));
    }

    Layer effective() {
        return layers.get(0);
    }

    ConfigRow renamed(String newName) {
        return new ConfigRow(newName, type, doc, layers);
    }

    ConfigRow overriddenBy(Layer layer) {
        return new ConfigRow(
                name,
                type,
                doc,
                Stream.concat(Stream.of(layer), layers.stream()).toList());
    }

    private static @Nullable String textOrNull(String text, ConfigType type) {
        return text.isEmpty() && type != ConfigType.LIST ? null : text;
    }
}
