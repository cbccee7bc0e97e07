package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.harness.Clients;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The console's API over any broker. Each test has a topic and a group of the same name. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleContract {
    Clients clients;
    ConsoleClient console;
    private String name;

    @BeforeEach
    void chooseAName() {
        name = SharedBroker.uniqueName();
    }

    private void commit(String group, long offset) throws Exception {
        try (Admin admin = clients.admin()) {
            admin.alterConsumerGroupOffsets(group, Map.of(new TopicPartition(name, 0), new OffsetAndMetadata(offset)))
                    .all()
                    .get();
        }
    }

    /** Record i is in partition i modulo their number, and is stamped i seconds after a day ago. */
    private long write(int partitions, int count) throws Exception {
        clients.createTopic(name, partitions, Map.of());
        long first = System.currentTimeMillis() - Duration.ofDays(1).toMillis();
        try (var producer = clients.producer(Map.of())) {
            for (int i = 0; i < count; i++) {
                var unused = producer.send(new ProducerRecord<>(
                        name,
                        i % partitions,
                        first + 1000L * i,
                        null,
                        Integer.toString(i).getBytes(UTF_8)));
            }
        }
        return first;
    }

    private JsonNode records(String query) throws Exception {
        return console.get("records?topic=" + name + "&" + query);
    }

    private static List<String> values(JsonNode page) {
        return page.get("records").findValuesAsText("text");
    }

    @Test
    void aCreatedTopicShowsItsSettingsAndWhatWasProduced() throws Exception {
        console.post("create-topic", Map.of("name", name, "partitions", 2, "settings", Map.of("retention.ms", 60_000)));
        await().atMost(Topics.PATIENCE)
                .untilAsserted(() -> assertThat(console.get("topic?name=" + name)
                                .at("/partitions/rows/1/end_offset")
                                .asText())
                        .isEqualTo("0"));
        console.post(
                "produce",
                Map.of("topic", name, "partition", 1, "key", "k", "value", "é<b>", "headers", Map.of("h", "v")));

        JsonNode topic = console.get("topic?name=" + name);
        assertThat(topic.get("partitions").findValuesAsText("end_offset")).containsExactly("0", "1");
        assertThat(topic.get("size_bytes").asLong()).isPositive();
        assertThat(topic.at("/settings/0").toString()).contains("retention.ms", "60000", "\"inherited\":false");
        assertThat(values(records(""))).containsExactly("k", "é<b>", "v");
        assertThat(console.get("topics?q=" + name)
                        .at("/topics/rows/0/partitions")
                        .asInt())
                .isEqualTo(2);
        assertThat(console.refusal("create-topic", Map.of("name", name))).startsWith("409");
        assertThat(console.refusal("produce", Map.of("topic", name + "x"))).startsWith("404");
        assertThat(console.refusal("topic?name=" + name + "x")).isEqualTo("404 Topic '" + name + "x' does not exist");
        assertThat(console.get("cluster").findValuesAsText("state")).containsExactly("up");
    }

    @Test
    void pagingEitherWayGivesEveryRecordOnceAndInOrder() throws Exception {
        long first = write(3, 25);
        List<String> forwards = new ArrayList<>();
        List<String> backwards = new ArrayList<>();
        String from = "start";
        String before = "end";
        for (int page = 0; page < 3; page++) {
            JsonNode later = records("limit=10&from=" + from);
            JsonNode earlier = records("limit=10&before=" + before);
            forwards.addAll(values(later));
            backwards.addAll(0, values(earlier));
            from = later.get("newer").asText();
            before = earlier.get("older").asText();
            assertThat(List.of(
                            later.get("has_newer").asBoolean(),
                            earlier.get("has_older").asBoolean()))
                    .containsOnly(page < 2);
        }
        assertThat(forwards).isEqualTo(Topics.numbers(0, 25)).isEqualTo(backwards);
        assertThat(values(records("from=" + Instant.ofEpochMilli(first + 22_000))))
                .containsExactly("22", "23", "24");
        assertThat(values(records("partitions=1&from=6"))).containsExactly("19", "22");
    }

    @Test
    void aLongValueIsCutAtACharacterAndOtherBytesAreBase64() throws Exception {
        clients.createTopic(name, 1, Map.of());
        try (var producer = clients.producer(Map.of())) {
            producer.send(new ProducerRecord<>(
                            name, new byte[] {-1, 0}, "€".repeat(100_000).getBytes(UTF_8)))
                    .get();
        }
        JsonNode record = records("").at("/records/0");
        assertThat(record.at("/key/base64").asText()).isEqualTo("/wA=");
        assertThat(record.at("/value/text").asText()).isEqualTo("€".repeat(6990));
        assertThat(record.at("/value/cut").asBoolean()).isTrue();
        assertThat(records("limit=1").at("/records/0/value/text").asText()).hasSize(100_000);
    }

    @Test
    void everyCodecIsReadAndHeadersBeyondThePageAreCounted() throws Exception {
        clients.createTopic(name, 1, Map.of());
        List<String> codecs = List.of("none", "gzip", "snappy", "lz4", "zstd");
        for (String codec : codecs) {
            try (var producer = clients.producer(Map.of("compression.type", codec, "linger.ms", 10_000))) {
                var crowded = new ProducerRecord<byte[], byte[]>(name, null);
                IntStream.range(0, 1000).forEach(index -> crowded.headers().add("h" + index, null));
                var unused = producer.send(crowded);
                unused = producer.send(new ProducerRecord<>(name, codec.getBytes(UTF_8)));
            }
        }

        JsonNode page = records("");
        assertThat(values(page)).isEqualTo(codecs);
        assertThat(page.at("/records/8/header_count").asInt()).isEqualTo(1000);
        assertThat(page.at("/records/8/headers").findValuesAsText("name"))
                .hasSizeBetween(50, 100)
                .startsWith("h0", "h1");
        assertThat(values(records("from=9"))).containsExactly("zstd");
    }

    @Test
    void onlyCommittedRecordsAreShown() throws Exception {
        clients.createTopic(name, 1, Map.of());
        try (var producer = clients.producer(Map.of("transactional.id", name))) {
            producer.initTransactions();
            for (String value : List.of("aborted", "first", "aborted", "second", "open")) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(name, value.getBytes(UTF_8))).get();
                if (value.equals("aborted")) {
                    producer.abortTransaction();
                } else if (!value.equals("open")) {
                    producer.commitTransaction();
                }
            }

            assertThat(values(records(""))).containsExactly("first", "second");
            assertThat(values(records("from=3&limit=1"))).containsExactly("second");
            assertThat(records("from=start").get("has_newer").asBoolean()).isFalse();
        }
    }

    @Test
    void groupsAreListedWorstFirstAndMoveOnlyOnceConfirmed() throws Exception {
        write(1, 100);
        commit(name + "-a", 90);
        commit(name + "-b", 20);
        JsonNode groups = console.get("groups?q=" + name).get("groups");
        assertThat(groups.findValuesAsText("group")).containsExactly(name + "-b", name + "-a");
        assertThat(groups.findValuesAsText("time_lag_seconds")).containsExactly("79.0", "9.0");

        JsonNode plan = console.post("plan-move", Map.of("group", name + "-b", "to", 50));
        assertThat(plan.get("skipped").asInt()).isEqualTo(30);
        assertThat(Topics.committed(clients, name + "-b")).isEqualTo(20);
        console.confirm(plan);
        assertThat(console.get("group?name=" + name + "-b")
                        .at("/partitions/rows/0/committed_offset")
                        .asInt())
                .isEqualTo(50);
        assertThat(console.refusal("confirm", Map.of("plan", plan.get("plan")))).startsWith("410");
    }

    @Test
    void aGroupWithAMemberShowsItAndDoesNotMove() throws Exception {
        write(2, 2);
        try (var consumer =
                clients.consumer(Map.of("group.id", name, "client.id", "reader", "auto.offset.reset", "earliest"))) {
            consumer.subscribe(List.of(name));
            Topics.take(consumer, 2);
            JsonNode group = console.get("group?name=" + name);
            assertThat(group.at("/members/0/client").asText()).isEqualTo("reader");
            assertThat(group.get("partitions").findValues("member"))
                    .hasSize(2)
                    .containsOnly(group.at("/members/0/member"));
            assertThat(console.refusal("plan-move", Map.of("group", name, "to", "start")))
                    .startsWith("409")
                    .contains("has a member");
        }
    }

    @Test
    void aDeletionNamesWhoLosesRecordsAndSparesThoseWrittenSinceItsPlan() throws Exception {
        write(1, 10);
        commit(name, 4);
        JsonNode plan = console.post("plan-delete", Map.of("topic", name, "before", "end"));
        assertThat(plan.get("deleted").asInt()).isEqualTo(10);
        assertThat(plan.get("unread_by").get(name).asInt()).isEqualTo(6);
        console.post("produce", Map.of("topic", name, "value", "later"));
        assertThat(values(records(""))).hasSize(11);
        console.confirm(plan);
        assertThat(values(records(""))).containsExactly("later");
    }

    @Test
    void aMistakeIsNamedAndWidensNoDeletion() throws Exception {
        write(2, 4);
        Map.<Map<String, ?>, String>of(
                        Map.of("before", 3), "past the end",
                        Map.of("before", "end", "partition", 1), "Cannot use 'partition'",
                        Map.of("before", "end", "partitions", ""), "expected numbers and ranges",
                        Map.of("before", "end", "partitions", "1-2"), "has no partition 2",
                        Map.of("before", "end", "partitions", List.of(1)), "must be a string or a number",
                        Map.of("before", "2030-01-01T00:00"), "a time with its zone",
                        Map.of(), "'before' is missing")
                .forEach((mistake, words) -> {
                    Map<String, Object> body = new HashMap<>(mistake);
                    body.put("topic", name);
                    assertThat(assertDoesNotThrow(() -> console.refusal("plan-delete", body)))
                            .startsWith("400")
                            .contains(words);
                });
    }

    private String confirming(JsonNode plan) throws Exception {
        return console.refusal("confirm", Map.of("plan", plan.get("plan")));
    }

    @Test
    void aMoveIsRefusedWhileItsPlanDoesNotHoldAndCanBeTriedAgain() throws Exception {
        write(1, 100);
        commit(name, 20);
        JsonNode skip = console.post("plan-move", Map.of("group", name, "to", 50));

        commit(name, 90);
        assertThat(confirming(skip)).startsWith("409").contains("have changed since the plan");
        assertThat(Topics.committed(clients, name)).isEqualTo(90);

        try (Admin admin = clients.admin()) {
            admin.deleteConsumerGroups(List.of(name)).all().get();
            assertThat(confirming(skip)).startsWith("409").contains("has been deleted");
            assertThat(admin.listGroups().all().get())
                    .noneMatch(group -> group.groupId().equals(name));
        }

        commit(name, 20);
        console.confirm(skip);
        assertThat(Topics.committed(clients, name)).isEqualTo(50);
    }

    @Test
    void aGroupWhoseCommitsAdvanceIsRefusedAlthoughItHasNoMembers() throws Exception {
        write(1, 1);
        var partition = new TopicPartition(name, 0);
        var stop = new AtomicBoolean();
        commit(name, 0);
        var reader = CompletableFuture.runAsync(() -> {
            try (var consumer = clients.consumer(Map.of("group.id", name))) {
                consumer.assign(List.of(partition));
                for (long offset = 1; !stop.get(); offset++) {
                    consumer.commitSync(Map.of(partition, new OffsetAndMetadata(offset)));
                }
            }
        });
        try {
            await().atMost(Topics.PATIENCE).until(() -> Topics.committed(clients, name) > 0);
            assertThat(console.refusal("plan-move", Map.of("group", name, "to", "start")))
                    .startsWith("409")
                    .contains("advancing");
            assertThat(console.refusal("plan-delete-group", Map.of("group", name)))
                    .startsWith("409")
                    .contains("advancing");
        } finally {
            stop.set(true);
            reader.get();
        }
    }

    @Test
    void aPreviewRepeatsTheTimeAndSaysWhereAPositionWasMoved() throws Exception {
        write(2, 10);

        assertThat(notesOn("2999-01-31T13:00+01:00"))
                .containsExactly(
                        "The time is 2999-01-31 13:00:00 UTC+01:00, which is 2999-01-31 12:00:00 UTC.",
                        "In 2 of 2 partitions that time is after the last record, so the position was moved to the end.");
        assertThat(notesOn("7d")).hasSize(2).last().asString().endsWith("moved to the start.");
        assertThat(notesOn("2")).isEmpty();
        console.confirm(console.post("plan-delete", Map.of("topic", name, "before", 3, "partitions", "1")));
        assertThat(notesOn("2"))
                .containsExactly(
                        "In 1 of 2 partitions that offset has been deleted, so the position was moved to the start.");
        assertThat(records("partitions=1&from=2").get("outside").toString())
                .isEqualTo("[{\"partition\":1,\"offset\":2,\"start_offset\":3,\"end_offset\":5}]");
    }

    private List<String> notesOn(String before) throws Exception {
        List<String> notes = new ArrayList<>();
        console.post("plan-delete", Map.of("topic", name, "before", before))
                .get("notes")
                .forEach(note -> notes.add(note.asText()));
        return notes;
    }

    @Test
    void aDeletionIsRefusedOnceAGroupWouldMissMoreThanWasShown() throws Exception {
        write(1, 10);
        commit(name, 10);
        JsonNode plan = console.post("plan-delete", Map.of("topic", name, "before", "end"));
        assertThat(plan.get("unread_by")).isEmpty();
        assertThat(plan.get("unread_by_hidden").asText()).isEqualTo("false");

        commit(name, 3);
        assertThat(confirming(plan)).startsWith("409").contains("more of these records left");
        assertThat(values(records(""))).hasSize(10);
    }

    @Test
    void settingsAreCheckedAtThePreviewAndACompactedTopicCannotBeTrimmed() throws Exception {
        write(1, 1);
        assertThat(console.refusal("plan-settings", Map.of("topic", name, "set", Map.of("retention.ms", "soon"))))
                .startsWith("400")
                .contains("retention.ms");
        assertThat(console.post("plan-settings", Map.of("topic", name, "set", Map.of("retention.ms", -1)))
                        .get("warnings"))
                .isEmpty();
        for (String shorter : List.of("5", "-0", "0".repeat(20) + "5")) {
            assertThat(console.post("plan-settings", Map.of("topic", name, "set", Map.of("retention.ms", shorter)))
                            .get("warnings"))
                    .hasSize(1);
        }
        JsonNode trim = console.post("plan-delete", Map.of("topic", name, "before", "end"));
        JsonNode rival =
                console.post("plan-settings", Map.of("topic", name, "set", Map.of("cleanup.policy", "compact,delete")));

        JsonNode plan =
                console.post("plan-settings", Map.of("topic", name, "set", Map.of("cleanup.policy", "compact")));
        assertThat(plan.get("changes").toString())
                .isEqualTo("[{\"name\":\"cleanup.policy\",\"before\":\"delete\",\"after\":\"compact\"}]");
        assertThat(console.get("topic?name=" + name).at("/may/delete_records").asBoolean())
                .isTrue();
        console.confirm(plan);

        await().atMost(Topics.PATIENCE)
                .pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertThat(console.get("topic?name=" + name)
                                .at("/why_not/delete_records")
                                .asText())
                        .contains("only compacted"));
        assertThat(console.refusal("plan-delete", Map.of("topic", name, "before", "end")))
                .startsWith("400")
                .contains("only compacted");
        assertThat(confirming(trim)).contains("only compacted");
        assertThat(confirming(rival)).startsWith("409").contains("has been changed to 'compact'");
    }

    @Test
    void aTopicIsDeletedOnlyOnceConfirmed() throws Exception {
        write(1, 10);
        commit(name, 4);
        JsonNode plan = console.post("plan-delete-topic", Map.of("topic", name));
        assertThat(List.of(
                        plan.get("deleted").asInt(),
                        plan.get("unread_by").get(name).asInt()))
                .containsExactly(10, 6);
        assertThat(values(records(""))).hasSize(10);

        console.confirm(plan);
        await().atMost(Topics.PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() -> console.refusal("topic?name=" + name).startsWith("404"));
    }

    @Test
    void aHeadersNameMayRepeat() throws Exception {
        write(1, 0);
        console.post(
                "produce",
                Map.of("topic", name, "headers", List.of(Map.of("h", "1"), Map.of("g", "2"), Map.of("h", "3"))));

        assertThat(records("").findValuesAsText("name")).containsExactly("h", "g", "h");
        assertThat(values(records(""))).containsExactly("1", "2", "3");
    }

    private JsonNode search(String by, String query, String more) throws Exception {
        return console.get(searchFor(by, query) + more);
    }

    private String searchFor(String by, String query) {
        return "search?topic=" + name + "&" + by + "=" + URLEncoder.encode(query, UTF_8);
    }

    @Test
    void theStepsOfASearchGiveEveryMatchOnceAndSayWhatIsLeft() throws Exception {
        write(3, 100);
        List<String> found = new ArrayList<>();
        long searched = 0;
        for (String resume = ""; resume != null; ) {
            JsonNode step = search("text", "7", "&limit=4" + resume);
            found.addAll(values(step));
            searched += step.get("searched").asLong();
            assertThat(searched + step.get("remaining").asLong()).isEqualTo(100);
            resume = step.get("resume").isNull()
                    ? null
                    : "&resume=" + step.get("resume").asText();
        }

        assertThat(searched).isEqualTo(100);
        assertThat(found)
                .containsExactlyInAnyOrderElementsOf(Topics.numbers(0, 100).stream()
                        .filter(each -> each.contains("7"))
                        .toList());
    }

    @Test
    void aSearchSeesKeysAndHeadersAndCountsWhatItCannotJudge() throws Exception {
        write(1, 0);
        console.post("produce", Map.of("topic", name, "value", "{\"total\":5}", "headers", Map.of("city", "Zürich")));
        console.post("produce", Map.of("topic", name, "value", "no JSON"));
        console.post("produce", Map.of("topic", name, "key", "eu", "value", "{\"total\":500}"));

        assertThat(search("text", "ZÜR", "").findValuesAsText("offset")).containsExactly("0");
        assertThat(search("text", "EU", "").findValuesAsText("offset")).containsExactly("2");
        assertThat(search("filter", "@city == \"Zürich\" || @kafka_key == \"eu\"", "")
                        .findValuesAsText("offset"))
                .containsExactly("0", "2");
        JsonNode large = search("filter", "this.total > 100", "");
        assertThat(large.findValuesAsText("offset")).containsExactly("2");
        assertThat(large.get("unjudged").asInt()).isEqualTo(1);
        assertThat(large.get("unjudged_reason").asText()).startsWith("At partition 0, offset 1: ");
        assertThat(console.refusal(searchFor("text", "a".repeat(1001)))).contains("at most 1000 characters");
        assertThat(console.refusal(searchFor("filter", "this.total >"))).startsWith("400 The filter cannot be used");
        assertThat(console.refusal(searchFor("filter", "env(\"HOME\") != null")))
                .contains("env() cannot be called");
    }
}
