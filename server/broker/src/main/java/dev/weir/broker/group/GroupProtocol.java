package dev.weir.broker.group;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import org.apache.kafka.common.utils.Bytes;

/** One way in which a member can share out work, such as an assignor. The broker does not need to understand it. */
public record GroupProtocol(String name, Bytes metadata) {
    public void writeTo(FieldWriter out) {
        out.string(name).bytes(metadata.get());
    }

    public static GroupProtocol readFrom(FieldReader in) {
        return new GroupProtocol(in.string(), Bytes.wrap(in.bytes()));
    }
}
