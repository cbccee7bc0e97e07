package dev.weir.connectors.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.util.JedisClusterCRC16;

/** A command, with the key that says which node of a cluster gets it. */
final class RedisCommand {
    private final CommandArguments arguments;
    private final byte[] key;

    /** The key is not among the arguments until it is added, since commands have it in different places. */
    RedisCommand(String name, byte[] key) {
        byte[] word = name.getBytes(UTF_8);
        this.arguments = new CommandArguments(() -> word);
        this.key = key;
    }

    /** For the commands whose first argument is their key. */
    static RedisCommand on(String name, Object key) {
        return new RedisCommand(name, bytesOf(key)).addKey();
    }

    /** Booleans and null are written as Go's client writes them. Arrays and objects go as JSON. */
    static byte[] bytesOf(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return bytes;
        } else if (value instanceof Boolean flag) {
            return new byte[] {(byte) (flag ? '1' : '0')};
        } else if (value instanceof Integer number) {
            return Json.toBytes(number.toString());
        }
        return value == null ? new byte[0] : Json.toBytes(value);
    }

    RedisCommand addKey() {
        arguments.key(key);
        return this;
    }

    RedisCommand add(@Nullable Object value) {
        arguments.add(bytesOf(value));
        return this;
    }

    RedisCommand addAll(List<?> values) {
        values.forEach(this::add);
        return this;
    }

    CommandArguments arguments() {
        return arguments;
    }

    int slot() {
        return JedisClusterCRC16.getSlot(key);
    }
}
