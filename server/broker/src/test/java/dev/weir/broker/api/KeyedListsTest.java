package dev.weir.broker.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopicCollection;
import org.junit.jupiter.api.Test;

class KeyedListsTest {
    @Test
    void numberedNamesAreHashedOnceEachAndKeepTheirOrder() {
        AtomicLong hashes = new AtomicLong();
        List<String> names =
                IntStream.range(0, 20_000).mapToObj(i -> "topic-" + i).toList();
        var topics = new MetadataResponseTopicCollection();

        KeyedLists.makeRoom(topics, names.size());
        for (String name : names) {
            topics.add(
                    new MetadataResponseTopic() {
                        @Override
                        public int hashCode() {
                            hashes.incrementAndGet();
                            return super.hashCode();
                        }
                    }.setName(name));
        }

        assertThat(hashes).hasValue(names.size());
        assertThat(topics.stream().map(MetadataResponseTopic::name).toList()).isEqualTo(names);
    }
}
