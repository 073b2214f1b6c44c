@import io.bhealth.model.Labels
@import io.bhealth.report.congestion.RecentCongestion
@import io.bhealth.report.congestion.RecentRoot
@import io.bhealth.report.text.CongestionText
@import io.bhealth.report.text.Style
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import java.util.List
@param Frame frame
@param RecentCongestion congestion
!{List<RecentRoot> roots = congestion.roots();}
<h2 id="congestion">Congestion trees <small>${frame.prose(CongestionText.summary(congestion, new Style(frame.zone(), false)))} · <a href="/congestion">see windows, victims and jobs</a></small></h2>
@if(!roots.isEmpty())
  <div class="scroll"><table class="tight">
    <thead><tr><th>Root</th><th>Kind</th><th>Load and wait</th><th>Victim links</th><th>Confidence</th><th>Windows</th></tr></thead>
    <tbody>
      @for(RecentRoot root : roots.stream().limit(10).toList())
        <tr>
          <td class="name"><a href="${Urls.ofSwitch(root.tree().root().from().port().node())}">${root.tree().root().toString()}</a></td>
          <td>${CongestionText.kind(root.tree())}</td>
          <td>${CongestionText.figures(root.tree().root())}<div class="muted">${frame.span(root.window().from(), root.window().to())}</div></td>
          <td>${root.tree().victimCount()}</td>
          <td>${Labels.of(root.tree().confidence())}</td>
          <td>${root.windows()}</td>
        </tr>
      @endfor
    </tbody>
  </table></div>
@endif
