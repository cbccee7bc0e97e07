package dev.weir.log;

/** Names a lane, and with it the lane's directory. */
public record LaneId(int number) {
    public static final LaneId METADATA = new LaneId(0);

    @Override
    public String toString() {
        return "lane " + number;
    }
}
