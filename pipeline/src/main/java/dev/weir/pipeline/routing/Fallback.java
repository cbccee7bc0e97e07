package dev.weir.pipeline.routing;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Stage;
import java.util.ArrayList;
import java.util.List;

/** Passes what one stage refuses to another. A longer list of outputs is a fallback whose secondary is a fallback. */
public final class Fallback implements Stage {
    private final Site site;
    private final Stage primary;
    private final Stage secondary;
    private final Turnstile turnstile = new Turnstile();

    public Fallback(Site site, Stage primary, Stage secondary) {
        this.site = site;
        this.primary = primary;
        this.secondary = secondary;
    }

    @Override
    public void accept(Parcel parcel) {
        primary.accept(parcel.with(new AtPrimary(parcel)));
    }

    private final class AtPrimary implements Receipt {
        private final Parcel parcel;
        private final Join join;
        private final Turnstile.Place place;
        private final List<Handover> handovers = new ArrayList<>(0);

        AtPrimary(Parcel parcel) {
            this.parcel = parcel;
            this.join = new Join(parcel.receipt());
            this.place = turnstile.join(parcel.key());
        }

        @Override
        public void settled() {
            place.leave();
            join.release();
        }

        @Override
        public void refused(Refusal refusal) {
            for (Handover earlier : handovers) {
                if (earlier.covers(refusal)) {
                    earlier.primaryRefused(refusal);
                    return;
                }
            }
            Handover handover = new Handover(refusal, join.part(refusal.indices()));
            handovers.add(handover);
            String reason = site.describe(refusal.cause());
            List<Message> messages = parcel.select(refusal.indices()).stream()
                    .map(message -> message.withMetadata("fallback_error", reason))
                    .toList();
            boolean urgent = parcel.urgent() || refusal.holds() != Refusal.Holds.NOTHING;
            if (refusal.holds() == Refusal.Holds.ITS_BATCH) {
                place.dismissEarlier();
            }
            // An earlier parcel of the key may yet fail over too, and must then arrive first.
            place.whenFirst(
                    () -> secondary.accept(new Parcel(parcel.claim(), parcel.key(), messages, urgent, handover)));
            if (messages.size() == parcel.messages().size()) {
                place.leave();
            }
        }
    }
}
