package dev.weir.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.OutputFormat;
import java.io.ByteArrayOutputStream;
import java.util.Locale;

/** One object a line. The field names are Weir's own, so that they outlast a change of logging library. */
final class JsonLayout extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
        var entry = new DetailsOutput()
                .fact("time", TextLayout.TIME.format(event.getInstant()))
                .fact("level", event.getLevel().toString().toLowerCase(Locale.ROOT))
                .fact("logger", event.getLoggerName())
                .fact("thread", event.getThreadName())
                .fact("message", event.getFormattedMessage());
        if (event.getThrowableProxy() != null) {
            entry.fact("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
        var line = new ByteArrayOutputStream();
        entry.print(OutputFormat.JSON, line);
        return line.toString(UTF_8);
    }
}
