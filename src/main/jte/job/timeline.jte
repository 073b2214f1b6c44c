@import io.bhealth.judge.LinkJudge
@import io.bhealth.model.Labels
@import io.bhealth.model.Words
@import io.bhealth.report.HostRanges
@import io.bhealth.report.timeline.Timeline
@import io.bhealth.store.Surroundings
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@param Frame frame
@param Timeline timeline
@param String chart
@param int hosts
@param String id
<h2>Timeline <small>${frame.span(timeline.steps().from(), timeline.steps().to())}</small></h2>
<div id="timeline" class="card" data-job="${id}" data-timeline="${chart}" data-offset="${frame.zone().getRules().getOffset(timeline.start()).getTotalSeconds()}">
  <noscript>The charts need JavaScript.</noscript>
</div>
<p class="muted">
  The job's window is shaded, and hatching means unknown. Lines are averages between readings, with the errors that the hosts themselves counted.
  @if(timeline.traced().size() < hosts)
    Load and gaps are those of ${timeline.traced().size()} of the ${hosts} hosts: ${frame.prose(HostRanges.of(timeline.traced()))}.
  @endif
</p>
@if(!timeline.linkChanges().isEmpty())
  <details open="${timeline.linkChanges().size() <= 5}">
    <summary>${timeline.moreLinkChanges() ? "The first " : ""}${Words.count(timeline.linkChanges().size(), "link change")}</summary>
    <div class="scroll">
      <table class="tight" id="changes">
        <tr><th>Seen</th><th>Link</th><th>From</th><th>To</th></tr>
        @for(Surroundings.Change seen : timeline.linkChanges())
          <tr>
            <td>${frame.time(seen.change().at().time())}</td>
            <td>@template.part.link(frame = frame, url = Urls.host(seen.host()), text = seen.host() + " " + seen.change().port())</td>
            <td>${LinkJudge.describe(seen.change().from())}</td>
            <td class="wide">${LinkJudge.describe(seen.change().to())}</td>
          </tr>
        @endfor
      </table>
    </div>
  </details>
@endif
@if(!timeline.neighbours().isEmpty())
  <h3>Other jobs on its hosts @if(timeline.moreNeighbours())<small>those with most hosts in common</small>@endif</h3>
  <div class="scroll">
    <table class="tight" id="neighbours">
      <tr><th>Job</th><th>Was</th><th>Verdict</th><th>User</th><th>Ran</th><th>Worst finding</th></tr>
      @for(Timeline.Neighbour next : timeline.neighbours())
        <tr>
          <td>@template.part.link(frame = frame, url = Urls.job(next.job().id()), text = next.job().id().toString())</td>
          <td>${Labels.of(next.relation())}, on ${Words.count(next.hosts(), "host")}</td>
          <td>@template.part.status(word = Labels.of(next.job().verdict()))</td>
          <td class="clip">${next.job().user()}</td>
          <td>${next.job().running() ? "since " + frame.time(next.job().start()) : frame.span(next.job().start(), next.job().end())}</td>
          <td class="wide">${frame.prose(next.job().headline())}</td>
        </tr>
      @endfor
    </table>
  </div>
@endif
