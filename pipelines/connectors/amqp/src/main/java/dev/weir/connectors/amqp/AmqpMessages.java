package dev.weir.connectors.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.LongString;
import com.rabbitmq.client.impl.LongStringHelper;
import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import java.math.BigDecimal;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a delivery's properties into metadata, and a message's metadata into properties. */
final class AmqpMessages {
    private static final int LONGEST_SHORT_STRING = 255;
    private static final int TRANSIENT = 1;
    private static final int PERSISTENT = 2;

    /** All that is published for one message. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared or printed.
    record Publication(String exchange, String key, boolean mandatory, AMQP.BasicProperties properties, byte[] body) {}

    private AmqpMessages() {}

    static Message messageOf(String consumerTag, Delivery delivery) {
        Map<String, Object> metadata = new LinkedHashMap<>();
        AMQP.BasicProperties properties = delivery.getProperties();
        if (properties.getHeaders() != null) {
            properties.getHeaders().forEach((name, value) -> put(metadata, name, value));
        }
        put(metadata, "amqp_content_type", properties.getContentType());
        put(metadata, "amqp_content_encoding", properties.getContentEncoding());
        put(metadata, "amqp_delivery_mode", properties.getDeliveryMode());
        put(metadata, "amqp_priority", requireNonNullElse(properties.getPriority(), 0));
        put(metadata, "amqp_correlation_id", properties.getCorrelationId());
        put(metadata, "amqp_reply_to", properties.getReplyTo());
        put(metadata, "amqp_expiration", properties.getExpiration());
        put(metadata, "amqp_message_id", properties.getMessageId());
        put(
                metadata,
                "amqp_timestamp",
                properties.getTimestamp() == null
                        ? null
                        : properties.getTimestamp().toInstant().getEpochSecond());
        put(metadata, "amqp_type", properties.getType());
        put(metadata, "amqp_user_id", properties.getUserId());
        put(metadata, "amqp_app_id", properties.getAppId());
        put(metadata, "amqp_consumer_tag", consumerTag);
        put(metadata, "amqp_delivery_tag", delivery.getEnvelope().getDeliveryTag());
        put(metadata, "amqp_redelivered", delivery.getEnvelope().isRedeliver());
        put(metadata, "amqp_exchange", delivery.getEnvelope().getExchange());
        put(metadata, "amqp_routing_key", delivery.getEnvelope().getRoutingKey());
        return Message.of(delivery.getBody(), metadata);
    }

    /** Throws {@link IllegalArgumentException} for what would have the server close the channel. */
    static Publication publicationOf(Config config, List<Message> batch, int index) {
        Function<Field<Interpolation>, String> text =
                field -> shortString(field.name(), config.get(field).text(batch, index));
        Function<Field<Interpolation>, @Nullable String> property = field ->
                Optional.of(text.apply(field)).filter(value -> !value.isEmpty()).orElse(null);
        char separator = config.get(AmqpFields.EXCHANGE_DECLARE)
                        .get(AmqpFields.EXCHANGE_TYPE)
                        .equals("topic")
                ? '.'
                : '/';
        String type = property.apply(AmqpFields.TYPE);
        String priority = property.apply(AmqpFields.PRIORITY);
        String expiration = property.apply(AmqpFields.EXPIRATION);
        if (priority != null && !priority.matches("\\d")) {
            throw new IllegalArgumentException("priority must be from 0 to 9, not '" + priority + "'");
        } else if (expiration != null && !expiration.matches("\\d+")) {
            throw new IllegalArgumentException("expiration must be a number of milliseconds, not '" + expiration + "'");
        }
        Map<String, Object> headers = new LinkedHashMap<>();
        config.get(AmqpFields.METADATA)
                .forEach(
                        batch.get(index),
                        (name, value) -> headers.put(
                                shortString("the name of a header", name.replace('_', '-')), headerOf(value)));
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .headers(headers.isEmpty() ? null : headers)
                .deliveryMode(config.get(AmqpFields.PERSISTENT) ? PERSISTENT : TRANSIENT)
                .contentType(property.apply(AmqpFields.CONTENT_TYPE))
                .contentEncoding(property.apply(AmqpFields.CONTENT_ENCODING))
                .correlationId(property.apply(AmqpFields.CORRELATION_ID))
                .replyTo(property.apply(AmqpFields.REPLY_TO))
                .messageId(property.apply(AmqpFields.MESSAGE_ID))
                .userId(property.apply(AmqpFields.USER_ID))
                .appId(property.apply(AmqpFields.APP_ID))
                .type(type == null ? null : type.replace('/', separator))
                .priority(priority == null ? null : Integer.valueOf(priority))
                .expiration(expiration)
                .build();
        String exchange = text.apply(AmqpFields.EXCHANGE);
        String key = text.apply(AmqpFields.KEY).replace('/', separator);
        // The queues whose names start so are those of callers that wait for a reply, and may have left.
        boolean mandatory = config.get(AmqpFields.MANDATORY).orElse(exchange.isEmpty() && !key.startsWith("amq."));
        return new Publication(
                exchange, key, mandatory, properties, batch.get(index).bytes());
    }

    /** As text, with tables and arrays flattened, and without what is empty. */
    private static void put(Map<String, Object> metadata, String name, @Nullable Object value) {
        if (value instanceof Map<?, ?> table) {
            table.forEach((inner, element) -> put(metadata, name + "_" + inner, element));
        } else if (value instanceof List<?> array) {
            IntStream.range(0, array.size()).forEach(index -> put(metadata, name + "_" + index, array.get(index)));
        } else if (value != null) {
            String text = textOf(value);
            if (!text.isEmpty()) {
                metadata.put(name.replace('-', '_'), text);
            }
        }
    }

    private static String textOf(Object value) {
        if (value instanceof LongString string) {
            return Json.toText(string.getBytes());
        } else if (value instanceof byte[] bytes) {
            return Json.toText(bytes);
        } else if (value instanceof Date time) {
            return time.toInstant().toString();
        } else if ((value instanceof Double || value instanceof Float)
                && Double.isFinite(((Number) value).doubleValue())) {
            return new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    private static Object headerOf(Object value) {
        boolean hasOwnType =
                value instanceof Long || value instanceof Double || value instanceof Boolean || value instanceof byte[];
        return hasOwnType ? value : LongStringHelper.asLongString(Json.toBytes(value));
    }

    private static String shortString(String what, String text) {
        if (text.length() > LONGEST_SHORT_STRING / 3 && text.getBytes(UTF_8).length > LONGEST_SHORT_STRING) {
            throw new IllegalArgumentException(what + " is longer than " + LONGEST_SHORT_STRING + " bytes");
        }
        return text;
    }
}
