@import io.bhealth.judge.VerificationJudge
@import io.bhealth.model.Decision
@import io.bhealth.model.Finding
@import io.bhealth.model.Labels
@import io.bhealth.model.verify.Attempt
@import io.bhealth.report.text.HostWords
@import io.bhealth.report.text.VerifyText
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@param Frame frame
@param Slice<Decision> decisions
@param Slice<Attempt> attempts
@template.part.table(slice = decisions, id = "decisions", title = "Closures and other decisions", columns = "Time,Action,Reason and evidence,Jobs", rows = @`
  @for(Decision decision : decisions.items())
    <tr>
      <td>${frame.time(decision.time())}</td>
      <td>@template.part.status(word = Labels.of(decision.action()))</td>
      <td class="wide">
        ${frame.linked(decision.reason())}
        @for(Finding finding : decision.findings())
          <div class="muted">${frame.prose(finding.place())}: ${frame.prose(finding.message())}@if(finding.evidence() != null) (${frame.span(finding.evidence().from(), finding.evidence().to())})@endif</div>
        @endfor
        @for(String cable : HostWords.cables(decision))<div class="muted">Cable in ${cable}</div>@endfor
      </td>
      <td>@template.host.jobLinks(jobs = decision.jobs())</td>
    </tr>
  @endfor
`)
@template.part.table(slice = attempts, id = "verifications", title = "Verifications", columns = "Began,Result,Note,Why", rows = @`
  @for(Attempt attempt : attempts.items())
    <tr>
      <td>${frame.time(attempt.began())}</td>
      <td>@template.part.status(word = VerifyText.words(VerificationJudge.judge(attempt)))</td>
      <td class="name">${attempt.verification().trial().note()}</td>
      <td class="wide">@for(String reason : VerifyText.reasons(attempt))<div>${frame.prose(reason)}</div>@endfor</td>
    </tr>
  @endfor
`)
