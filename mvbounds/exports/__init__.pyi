from .certificate_file import certificate_json as certificate_json
from .latex import result_latex as result_latex, study_to_latex as study_to_latex
from .predictions import PredictionsFile as PredictionsFile, predictions_file as predictions_file
from .report import report_html as report_html
from .script import Call as Call, Origin as Origin, rebuild_script as rebuild_script
