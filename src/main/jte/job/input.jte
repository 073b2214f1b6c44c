@import io.bhealth.web.JobsForm
@param JobsForm form
@param String name
@param String label
@param int size
@param String example = null
@param String remark = null
!{String mistake = form.mistake(name) == null ? remark : form.mistake(name);}
<div class="field">
  <label>${label} <input name="${name}" value="${form.typed(name)}" size="${size}" maxlength="200" placeholder="${example}" aria-invalid="${mistake == null ? null : "true"}" aria-describedby="${mistake == null ? null : name + "-mistake"}"></label>
  @if(mistake != null)<p class="mistake" id="${name}-mistake" role="alert">${mistake}</p>@endif
</div>
