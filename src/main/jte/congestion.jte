@import io.bhealth.congestion.Flow
@import io.bhealth.congestion.Part
@import io.bhealth.congestion.Tree
@import io.bhealth.report.congestion.CongestionReport
@import io.bhealth.report.congestion.TreeReport
@import io.bhealth.report.text.CongestionText
@import io.bhealth.report.text.Style
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@param Frame frame
@param CongestionReport report
!{Style style = new Style(frame.zone(), false);}
!{int shown = 20;}
@template.layout(frame = frame, title = "Congestion", section = "Fabric", content = @`
  <h1>Congestion <small>the last <a href="/congestion">hour</a>, <a href="/congestion?since=8h">8 hours</a> or <a href="/congestion?since=1d">day</a></small></h1>
  @template.part.caveats(frame = frame, caveats = report.caveats())
  @if(!report.windows().isEmpty())<p>${frame.prose(CongestionText.summary(report, style))}</p>@endif
  @for(TreeReport one : report.trees())
    !{Tree tree = one.tree();}
    <h2>${CongestionText.kind(tree)}: <a href="${Urls.ofSwitch(tree.root().from().port().node())}">${tree.root().toString()}</a></h2>
    <dl class="card">
      <dt>Window</dt><dd>${CongestionText.window(one.window(), style)}</dd>
      <dt>Root</dt><dd>${CongestionText.figures(tree.root())} (${CongestionText.confidence(tree)})</dd>
      @for(Part.Role role : Part.Role.values())
        !{var jobs = one.jobsThat(role);}
        <dt>${role == Part.Role.FEEDS ? "Fed by" : "Suffering"}</dt>
        <dd>
          @if(jobs.isEmpty())<span class="muted">no known job</span>@endif
          @for(TreeReport.Member member : jobs.stream().limit(shown).toList())
            <div><a href="${Urls.job(member.job().id())}">job ${member.job().id().toString()}</a> ${member.job().user()} <span class="muted">${frame.prose(CongestionText.reasons(member.part()))}</span></div>
          @endfor
          @if(jobs.size() > shown)<div class="muted">and ${jobs.size() - shown} more</div>@endif
        </dd>
      @endfor
      <dt>Victims</dt>
      <dd>
        ${frame.prose(CongestionText.victims(tree))}
        @for(Flow victim : tree.victims().stream().limit(shown).toList())
          <div>${frame.prose(victim.toString())} <span class="muted">${CongestionText.figures(victim)}</span></div>
        @endfor
        @if(tree.victims().size() > shown)<div class="muted"><code>bhealth congestion --all</code> lists the rest.</div>@endif
      </dd>
    </dl>
  @endfor
`)
